#include "emulator/compile/functions.hpp"

#include "emulator/compile/accesses.hpp"
#include "emulator/compile/arithmetic.hpp"
#include "emulator/compile/builtins.hpp"
#include "emulator/compile/large_cases.hpp"
#include "emulator/compile/markers.hpp"
#include "emulator/compile/primitives.hpp"
#include "emulator/compile/unrolling.hpp"

namespace kstudy::emulator {
namespace {

class FunctionLowering {
 public:
  FunctionLowering(Values& values, llvm::Function& function, std::optional<std::uint32_t> number,
                   Operands& argument_registers)
      : values_(values),
        code_(values.code),
        kernel_(values.code.kernel),
        function_(function),
        number_(number),
        argument_registers_(argument_registers),
        flow_(function),
        flags_(function, flow_),
        large_(function, flow_) {}

  void run() {
    if (number_) {
      std::size_t first = 0;
      for (llvm::Argument& argument : function_.args())
        values_.set(argument, receive(argument.getType(), first));
    }
    llvm::DenseMap<const llvm::BasicBlock*, std::uint32_t> starts{{nullptr, nowhere}};
    for (llvm::BasicBlock* block : flow_.layout()) {
      starts[block] = kernel_.code.size();
      for (llvm::Instruction& instruction : *block) {
        if (instruction.getDebugLoc()) code_.set_location(instruction.getDebugLoc());
        code_.depends_on_data = number_ || large_.depends_on_data(instruction);
        watch_indices(instruction);
        if (instruction.isTerminator()) {
          lower_terminator(instruction);
        } else if (!llvm::isa<llvm::PHINode>(instruction)) {
          values_.set(instruction, lower(instruction));
        }
      }
    }
    for (const auto& [edge, block] : targets_) kernel_.edges[edge].target = starts[block];
    for (const auto& [branch, block] : joins_) kernel_.branches[branch].join = starts[block];
  }

 private:
  Operands lower(llvm::Instruction& instruction) {
    if (auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
      return {values_.add_local(*local)};
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
      if (!primitive_name(*call).empty()) return lower_primitive(values_, flags_, *call);
      const llvm::Function* callee = call->getCalledFunction();
      return callee != nullptr && callee->isDeclaration() ? lower_builtin(values_, *call)
                                                          : lower_call(*call);
    }
    if (std::optional<Operands> result = lower_access(values_, flags_, instruction)) return *result;
    return lower_arithmetic(values_, instruction);
  }

  void watch_indices(llvm::Instruction& instruction) {
    if (const std::uint64_t indices = large_.indices_of(instruction)) {
      code_.emit({.opcode = Opcode::check_wraps,
                  .a = values_.one(address_in(instruction)),
                  .b = code_.number(indices)});
    }
    const std::uint64_t bit = large_.index_bit(instruction);
    if (bit == 0) return;
    using IR = llvm::Instruction;
    const unsigned kind = instruction.getOpcode();
    const Opcode opcode = kind == IR::Add    ? Opcode::add
                          : kind == IR::Mul  ? Opcode::multiply
                          : kind == IR::Shl  ? Opcode::shift_left
                          : kind == IR::SExt ? Opcode::sign_extend
                                             : Opcode::copy;
    // An unsigned number that became an `int` is blamed where it was computed.
    const auto* blamed =
        kind == IR::SExt ? llvm::cast<IR>(instruction.getOperand(0)) : &instruction;
    code_.set_location(blamed->getDebugLoc());
    code_.emit({.opcode = Opcode::note_wrap,
                .detail = instruction.isBinaryOp() && instruction.hasNoSignedWrap(),
                .extra = static_cast<std::uint32_t>(opcode),
                .a = values_.one(instruction.getOperand(0)),
                .b = values_.one(instruction.getOperand(instruction.getNumOperands() - 1)),
                .c = code_.number(bit)});
  }

  Counter counter_for(llvm::PHINode& phi, const llvm::BasicBlock& latch, const Edge& edge) {
    const Operand variable = values_.one(&phi);
    const auto move = std::ranges::find(kernel_.moves.begin() + edge.first_move,
                                        kernel_.moves.end(), variable, &Move::to);
    Counter counter{static_cast<std::uint32_t>(move - kernel_.moves.begin()), 0,
                    code_.place_number()};
    if (large_.index_bit(*phi.getIncomingValueForBlock(&latch)) != 0) {
      counter.wraps_at = llvm::any_of(phi.users(), llvm::IsaPred<llvm::SExtInst>) ? 31 : 32;
    }
    return counter;
  }

  void lower_repeat(const llvm::Loop& source, std::uint32_t edge) {
    Instruction repeat{.opcode = Opcode::repeat,
                       .extra = static_cast<std::uint32_t>(kernel_.loops.size())};
    Loop loop{edge, flags_.polls(source)};
    loop.unrolling = unrolling_of(source, flow_);
    if (const CountedLoop* counted = large_.counted(source)) {
      const llvm::ICmpInst& comparison = *counted->comparison;
      repeat.bits = values_.fields_of(comparison.getOperand(0)->getType()).front().bits;
      repeat.detail = comparison.isSigned();
      repeat.a = values_.one(comparison.getOperand(0));
      repeat.b = values_.one(comparison.getOperand(1));
      loop.has_barrier = counted->has_barrier;
      for (llvm::PHINode* phi : counted->counters) {
        loop.counters.push_back(counter_for(*phi, *source.getLoopLatch(), kernel_.edges[edge]));
      }
    }
    if (!number_) {  // in a recursive function, two runs of the loop could be taken for one
      const Deciders deciders = flow_.deciders_of(source);
      for (llvm::PHINode* phi : deciders.variables)
        llvm::append_range(loop.deciders, values_.of(phi));
      loop.memory_decides_too = deciders.memory;
      for (const auto& [number, target] : targets_) {
        if (target == source.getHeader() && number != edge)
          kernel_.edges[number].enters_loop = repeat.extra;
      }
    }
    code_.emit(repeat);
    kernel_.loops.push_back(loop);
  }

  Operand argument_register(std::size_t number) {
    while (argument_registers_.size() <= number)
      argument_registers_.push_back(code_.new_register());
    return argument_registers_[number];
  }

  void send(llvm::Value* value, std::size_t& next) {
    for (const Operand part : values_.of(value)) {
      code_.emit({.opcode = Opcode::copy, .result = argument_register(next++), .a = part});
    }
  }

  Operands receive(llvm::Type* type, std::size_t& next) {
    Operands parts(values_.fields_of(type).size());
    for (Operand& part : parts) part = code_.compute(Opcode::copy, 64, argument_register(next++));
    return parts;
  }

  Operands lower_call(llvm::CallInst& call) {
    std::size_t next = 0;
    for (llvm::Value* argument : call.args()) send(argument, next);
    code_.emit({.opcode = Opcode::call, .a = values_.one(call.getCalledOperand())});
    next = 0;
    return receive(call.getType(), next);
  }

  std::vector<Move> moves_between(llvm::BasicBlock* from, llvm::BasicBlock* to) {
    std::vector<Move> moves;
    for (llvm::PHINode& phi : to->phis()) {
      llvm::Value* value = phi.getIncomingValueForBlock(from);
      const Operands targets = values_.of(&phi);
      const Operands sources = values_.of(value);
      const Fields fields = values_.fields_of(phi.getType());
      for (std::size_t i = 0; i < targets.size(); ++i) {
        if (targets[i] == sources[i]) continue;
        moves.push_back({targets[i], sources[i], static_cast<std::uint8_t>(fields[i].bits)});
      }
    }
    // The machine makes them in turn, so one that another overwrites is saved first.
    for (auto move = moves.begin(); move != moves.end(); ++move) {
      if (std::ranges::find(moves.begin(), move, move->from, &Move::to) == move) continue;
      move->from = code_.compute(Opcode::copy, 64, move->from);
    }
    return moves;
  }

  std::uint32_t add_edge(llvm::BasicBlock* from, llvm::BasicBlock* to) {
    const std::vector<Move> moves = moves_between(from, to);
    targets_.emplace_back(kernel_.edges.size(), to);
    kernel_.edges.push_back({0, static_cast<std::uint32_t>(kernel_.moves.size()),
                             static_cast<std::uint32_t>(moves.size())});
    kernel_.moves.insert(kernel_.moves.end(), moves.begin(), moves.end());
    return kernel_.edges.size() - 1;
  }

  void lower_terminator(llvm::Instruction& end) {
    llvm::BasicBlock* block = end.getParent();
    if (llvm::isa<llvm::UnreachableInst>(end)) return code_.emit({.opcode = Opcode::trap});
    if (auto* leave = llvm::dyn_cast<llvm::ReturnInst>(&end)) {
      if (!number_) return code_.emit({.opcode = Opcode::exit});
      const Instruction leaving{.opcode = Opcode::return_, .extra = *number_};
      std::size_t next = 0;
      if (leave->getReturnValue() != nullptr) send(leave->getReturnValue(), next);
      return code_.emit(leaving);
    }
    if (!llvm::isa<llvm::BranchInst>(end))
      throw Unsupported{std::string("LLVM's instruction ") + end.getOpcodeName()};

    const std::uint32_t edge = add_edge(block, end.getSuccessor(0));
    if (end.getNumSuccessors() == 2) {
      add_edge(block, end.getSuccessor(1));
      const auto number = static_cast<std::uint32_t>(kernel_.branches.size());
      flow_.describe(end, kernel_.branches.emplace_back(Branch{edge}));
      const llvm::Loop* around = flow_.loops().getLoopFor(block);
      if (around != nullptr && around->isLoopExiting(block) && flags_.polls(*around)) {
        // A word that is swapped for a part of itself may have another part that nothing wrote.
        kernel_.branches.back().decides_a_loop_of_stores = !flags_.retries(*around);
      }
      joins_.emplace_back(number, flow_.join_of(*block));
      return code_.emit(
          {.opcode = Opcode::branch, .extra = number, .a = values_.one(end.getOperand(0))});
    }
    const llvm::Loop* loop = flow_.loops().getLoopFor(block);
    if (loop == nullptr || loop->getHeader() != end.getSuccessor(0)) {
      return code_.emit({.opcode = Opcode::jump, .extra = edge});
    }
    lower_repeat(*loop, edge);
  }

  Values& values_;
  Builder& code_;
  Kernel& kernel_;
  llvm::Function& function_;
  std::optional<std::uint32_t> number_;
  Operands& argument_registers_;
  Flow flow_;
  Flags flags_;
  LargeCases large_;
  std::vector<std::pair<std::uint32_t, const llvm::BasicBlock*>> targets_;  // of edges
  std::vector<std::pair<std::uint32_t, const llvm::BasicBlock*>> joins_;    // of branches
};

}  // namespace

void lower_function(Values& values, llvm::Function& function,
                    std::optional<std::uint32_t> function_number, Operands& argument_registers) {
  FunctionLowering(values, function, function_number, argument_registers).run();
}

}  // namespace kstudy::emulator
