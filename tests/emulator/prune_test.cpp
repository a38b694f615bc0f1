#include "harness/backends/cpu/compiler/prune.hpp"

#include <doctest/doctest.h>

namespace kstudy::emulator {
namespace {

// In `code`, H stands for a block hook that must stay and h for one that must go.
void check_block_hooks(std::string_view code) {
  constexpr std::string_view hook = "\tcall\t__sanitizer_cov_trace_pc@PLT";
  std::string before, after;
  for (std::size_t i = 0; i < code.size(); ++i) {
    const bool whole_line = (i == 0 || code[i - 1] == '\n') && code[i + 1] == '\n';
    if (whole_line && code[i] == 'h') {
      before.append(hook).push_back(code[++i]);
    } else {
      const std::string_view text = whole_line && code[i] == 'H' ? hook : code.substr(i, 1);
      before += text;
      after += text;
    }
  }
  CHECK(prune_hooks(before) == after);
}

bool keeps_access_hook(const std::string& address_into_rax) {
  const std::string code = address_into_rax + "\tmovq\t%rax, %rdi\n\tcall\t__tsan_read4@PLT\n";
  return prune_hooks(code) == code;
}

TEST_CASE("a block hook stays only where lanes can meet") {
  check_block_hooks("\tje\t.L3\nh\n\tcall\tf\n.L3:\nH\n\tcall\tf\n.LBB4:\nh\n");
}

TEST_CASE("every loop keeps a block hook, and so does its exit") {
  check_block_hooks("\tjmp\t.L2\n.L3:\nh\n\tcall\tf\n.L2:\nH\n\tjne\t.L3\nH\n");  // for
  check_block_hooks("\tnop\n.L3:\nH\n\tcall\tf\n\tjne\t.L3\nH\n");                // do
}

TEST_CASE("a block hook goes if another or a barrier comes before any call or jump") {
  check_block_hooks(".L1:\nh\n\taddl\t$1, -4(%rbp)\n.L2:\nH\n");
  check_block_hooks(".L1:\nh\n\tmovl\t$0, %edi\n\tcall\t_ZN6kstudy8emulator7barrierEb@PLT\n");
  check_block_hooks(".L1:\nH\n\tcall\t*%rax\n.L2:\nH\n");
  check_block_hooks(".L1:\nH\n\tje\t.L9\n.L2:\nH\n");
  check_block_hooks(".L1:\nH\n\tret\n.L2:\nH\n");
}

TEST_CASE("an access hook goes only if its address is a local's or a built-in variable's") {
  const std::string local = "\tleaq\t-80(%rbp), %rax\n";
  CHECK_FALSE(keeps_access_hook(local));
  CHECK_FALSE(keeps_access_hook("\tmovq\tgridDim@GOTPCREL(%rip), %rax\n\tleaq\t4(%rax), %rax\n"));
  CHECK_FALSE(keeps_access_hook(local + "\tmovl\t-4(%rbp), %edx\n\taddq\t%rdx, %rax\n"));

  CHECK(keeps_access_hook("\tmovq\t-8(%rbp), %rax\n"));
  for (const char* change :
       {"\tmovq\t(%rax), %rax\n", "\tmovl\t%edx, %eax\n", "\tmovb\t$0, %al\n",
        "\tsubq\t%rdx, %rax\n", "\tcltq\n", "\tdivq\t%rcx\n", "\tcall\tf\n", ".L7:\n"}) {
    CAPTURE(change);
    CHECK(keeps_access_hook(local + change));
  }
}

}  // namespace
}  // namespace kstudy::emulator
