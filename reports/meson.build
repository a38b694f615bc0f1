reports_dep = declare_dependency(include_directories: includes, dependencies: [fmt_dep, json_dep])
