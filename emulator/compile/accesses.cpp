#include "emulator/compile/accesses.hpp"

#include <llvm/Analysis/ValueTracking.h>

#include <bit>

#include "emulator/compile/markers.hpp"

namespace kstudy::emulator {
namespace {

MemoryOrder order_of(llvm::AtomicOrdering ordering) {
  const bool acquires = llvm::isAcquireOrStronger(ordering);
  if (!llvm::isReleaseOrStronger(ordering))
    return acquires ? MemoryOrder::acquire : MemoryOrder::relaxed;
  return acquires ? MemoryOrder::acquire_release : MemoryOrder::release;
}

Scope scope_of(const llvm::Instruction& instruction) {
  llvm::SmallVector<llvm::StringRef> names;
  instruction.getContext().getSyncScopeNames(names);
  const llvm::StringRef name =
      names[llvm::getAtomicSyncScopeID(&instruction).value_or(llvm::SyncScope::System)];
  const bool is_narrow = name.starts_with("block") || name.starts_with("workgroup") ||
                         name.starts_with("wavefront") || name.starts_with("singlethread");
  return is_narrow ? Scope::block : Scope::device;
}

Atomic operation_of(const llvm::AtomicRMWInst& update) {
  using Update = llvm::AtomicRMWInst;
  const llvm::Type* type = update.getType();
  const bool is_bfloat = type->getScalarType()->isBFloatTy();
  // clang-format off
  switch (update.getOperation()) {
    case Update::Xchg: return Atomic::exchange;
    case Update::Add:
    case Update::Sub: return Atomic::add;
    case Update::And: return Atomic::bit_and;
    case Update::Or: return Atomic::bit_or;
    case Update::Xor: return Atomic::bit_xor;
    case Update::Min: return Atomic::signed_min;
    case Update::Max: return Atomic::signed_max;
    case Update::UMin: return Atomic::unsigned_min;
    case Update::UMax: return Atomic::unsigned_max;
    case Update::UIncWrap: return Atomic::increment;
    case Update::UDecWrap: return Atomic::decrement;
    case Update::FMin: return Atomic::float_min;
    case Update::FMax: return Atomic::float_max;
    case Update::FAdd:
    case Update::FSub:
      if (type->isVectorTy()) return is_bfloat ? Atomic::bfloat_pair_add : Atomic::half_pair_add;
      return is_bfloat ? Atomic::bfloat_add : Atomic::float_add;
    default: throw Unsupported{"an atomic " + Update::getOperationName(update.getOperation()).str()};
  }
  // clang-format on
}

// What the machine moves in one request.
struct Piece {
  unsigned offset;
  unsigned bytes;
  unsigned alignment;

  Fields words() const {
    if (bytes <= 8) return {{8 * offset, 8 * bytes}};
    return {{8 * offset, 64}, {8 * offset + 64, 64}};
  }
};

std::vector<Piece> pieces_of(const Values& values, llvm::Instruction& access) {
  const bool in_locals = is_local(llvm::getLoadStorePointerOperand(&access));
  const unsigned length = values.data.getTypeStoreSize(llvm::getLoadStoreType(&access));
  std::vector<Piece> pieces;
  for (unsigned done = 0; done < length; done += pieces.back().bytes) {
    const unsigned alignment = std::min<std::uint64_t>(
        llvm::commonAlignment(llvm::getLoadStoreAlignment(&access), done).value(), 16);
    pieces.push_back({done, std::min(std::bit_floor(length - done), in_locals ? 16 : alignment),
                      in_locals ? 1 : alignment});
  }
  return pieces;
}

Instruction request(Values& values, Opcode opcode, llvm::Value* pointer, const Piece& piece,
                    Manner manner) {
  Operand address = values.one(pointer);
  if (piece.offset != 0)
    address = values.code.compute(Opcode::add, 64, address, values.code.number(piece.offset));
  return {.opcode = opcode,
          .bits = static_cast<std::uint8_t>(piece.bytes),
          .detail = static_cast<std::uint8_t>(manner),
          .extra = piece.alignment,
          .a = address};
}

// A fixed member of a kernel's struct argument is the same in every thread.
std::optional<Operands> load_parameter(Values& values, llvm::LoadInst& load) {
  std::int64_t offset = 0;
  llvm::Value* base =
      llvm::GetPointerBaseWithConstantOffset(load.getPointerOperand(), offset, values.data);
  const auto* argument = llvm::dyn_cast<llvm::Argument>(base);
  if (argument == nullptr || !is_constant(values.one(base))) return std::nullopt;
  const Kernel& kernel = values.code.kernel;
  const Parameter parameter = kernel.parameters[argument->getArgNo()];
  if (kernel.constants[number_of(values.one(base))].base != Constant::Base::parameters ||
      offset < 0 || offset + values.data.getTypeStoreSize(load.getType()) > parameter.bytes) {
    return std::nullopt;
  }
  Operands operands;
  for (const Field& field : values.fields_of(load.getType())) {
    const std::uint64_t first = parameter.offset + offset + field.offset / 8;
    operands.push_back(
        values.code.constant({Constant::Base::parameter, (field.bits + 7) / 8, first}));
  }
  return operands;
}

// `a > b ? a : b` on structs or references chooses between two addresses, each of which is sound.
// Nor can a thread do harm by reading its own variables.
bool is_harmless_choice(const llvm::Value* address) {
  return is_local(address) ||
         llvm::isa<llvm::PHINode, llvm::SelectInst>(llvm::getUnderlyingObject(address, 0));
}

Operands lower_load(Values& values, const Flags& flags, llvm::LoadInst& load) {
  if (std::optional<Operands> known = load_parameter(values, load)) return *known;
  const Manner manner = flags.manner_of(load, load.isVolatile() ? Manner::uncached : Manner::plain);
  Operands words;
  Fields fields;
  for (const Piece& piece : pieces_of(values, load)) {
    Instruction instruction =
        request(values, Opcode::load, load.getPointerOperand(), piece, manner);
    instruction.b = values.code.number(is_harmless_choice(load.getPointerOperand()) ? 1 : 0);
    if (piece.bytes > 8) instruction.second_result = values.code.new_register();
    words.push_back(values.code.compute(instruction));
    if (piece.bytes > 8) words.push_back(instruction.second_result);
    fields.append(piece.words());
  }
  Operands result = values.code.repack(words, fields, values.fields_of(load.getType()));
  if (load.getType()->isPointerTy()) result[0] = values.to_pointer(result[0], load.getType());
  return result;
}

void lower_store(Values& values, llvm::StoreInst& store) {
  Builder& code = values.code;
  llvm::Type* type = store.getValueOperand()->getType();
  Operands value = values.of(store.getValueOperand());
  if (type->isPointerTy()) value[0] = values.to_number(value[0], type);
  for (const Piece& piece : pieces_of(values, store)) {
    Instruction instruction = request(values, Opcode::store, store.getPointerOperand(), piece,
                                      store.isVolatile() ? Manner::uncached : Manner::plain);
    const Operands words = code.repack(value, values.fields_of(type), piece.words());
    instruction.b = words[0];
    if (piece.bytes > 8) instruction.c = words[1];
    code.emit(instruction);
  }
  if (const unsigned padding = number_noted_on(store, padding_note)) {
    const unsigned last_byte = values.data.getTypeStoreSize(type) - 1;
    code.emit(request(values, Opcode::pad, store.getPointerOperand(), {last_byte, padding, 1},
                      Manner::plain));
  }
}

Operands lower_llvm_atomic(Values& values, const Flags& flags, llvm::Instruction& instruction) {
  Builder& code = values.code;
  const auto run = [&](Atomic operation, auto& access, llvm::Type* type,
                       llvm::AtomicOrdering ordering, Operands value = {},
                       Operand expected = Operand::none) {
    const unsigned bytes = values.data.getTypeStoreSize(type);
    if (bytes > 8) throw Unsupported{"an atomic access of more than 8 bytes"};
    const Fields word{{0, 8 * bytes}};
    if (!value.empty()) value = code.repack(value, values.fields_of(type), word);
    const Operand old = lower_atomic(code, flags, instruction,
                                     {operation, values.one(access.getPointerOperand()), bytes,
                                      value.empty() ? Operand::none : value[0], expected,
                                      scope_of(instruction), order_of(ordering)});
    return code.repack({old}, word, values.fields_of(type));
  };
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
    return run(Atomic::load, *load, load->getType(), load->getOrdering());
  }
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
    llvm::Value* value = store->getValueOperand();
    return run(Atomic::store, *store, value->getType(), store->getOrdering(), values.of(value));
  }
  if (auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction)) {
    const Operand expected = values.one(swap->getCompareOperand());
    llvm::Value* value = swap->getNewValOperand();
    const Operand old = run(Atomic::compare_and_swap, *swap, value->getType(),
                            swap->getMergedOrdering(), values.of(value), expected)[0];
    return {old, code.compare(Opcode::equal, 64, old, expected)};
  }
  auto& update = llvm::cast<llvm::AtomicRMWInst>(instruction);
  Operands value = values.of(update.getValOperand());
  const unsigned bits = update.getType()->getScalarSizeInBits();
  for (Operand& part : value) {
    if (update.getOperation() == llvm::AtomicRMWInst::Sub) {
      part = code.compute(Opcode::subtract, bits, Operand::none, part);
    } else if (update.getOperation() == llvm::AtomicRMWInst::FSub) {
      part = code.compute(Opcode::bit_xor, bits, part, code.number(std::uint64_t{1} << (bits - 1)));
    }
  }
  return run(operation_of(update), update, update.getType(), update.getOrdering(), value);
}

}  // namespace

void lower_fence(Builder& code, Scope scope, MemoryOrder order) {
  code.emit({.opcode = Opcode::fence,
             .detail = static_cast<std::uint8_t>(scope),
             .extra = static_cast<std::uint32_t>(order)});
}

Operand lower_atomic(Builder& code, const Flags& flags, const llvm::Instruction& source,
                     const AtomicCall& call) {
  const bool loads = call.operation == Atomic::load;
  const auto has = [&](MemoryOrder order) {
    return call.order == order || call.order == MemoryOrder::acquire_release;
  };
  if (has(MemoryOrder::release) && !loads) lower_fence(code, call.scope, MemoryOrder::release);
  const Manner manner = call.scope == Scope::block ? Manner::block_atomic : Manner::device_atomic;
  const Instruction instruction{
      .opcode = loads ? Opcode::load : Opcode::atomic,
      .bits = static_cast<std::uint8_t>(call.bytes),
      .detail = static_cast<std::uint8_t>(loads ? flags.manner_of(source, manner) : manner),
      .extra = loads ? call.bytes : static_cast<std::uint32_t>(call.operation),
      .result = loads || !source.use_empty() ? code.new_register() : Operand::none,
      .a = call.address,
      .b = loads ? Operand::none : call.value,
      .c = call.expected};
  code.emit(instruction);
  if (has(MemoryOrder::acquire) && call.operation != Atomic::store)
    lower_fence(code, call.scope, MemoryOrder::acquire);
  return instruction.result;
}

std::optional<Operands> lower_access(Values& values, const Flags& flags,
                                     llvm::Instruction& instruction) {
  if (auto* fence = llvm::dyn_cast<llvm::FenceInst>(&instruction)) {
    if (fence->getSyncScopeID() != llvm::SyncScope::SingleThread) {
      lower_fence(values.code, scope_of(*fence), order_of(fence->getOrdering()));
    }
    return Operands{};
  }
  if (instruction.isAtomic()) return lower_llvm_atomic(values, flags, instruction);
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
    return lower_load(values, flags, *load);
  auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
  if (store == nullptr) return std::nullopt;
  lower_store(values, *store);
  return Operands{};
}

}  // namespace kstudy::emulator
