# All that kstudy needs to build and test, for users without root. See docs/install.md.
name: kstudy
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx
  - meson
  - ninja
  - pkg-config
  - clangxx
  - llvmdev
  - cereal
  - cli11
  - fmt
  - libboost-headers
  - liblzma-devel  # minizip links it, and zlib
  - minizip
  - nlohmann_json
  - zlib
  # For the tests.
  - doctest
  - git
  - jsonschema
  - make
  - markdown-it-py
  - numpy
  - pytest
