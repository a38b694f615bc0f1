#include "emulator/compile/block_copies.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <bit>

#include "emulator/compile/markers.hpp"

namespace kstudy::emulator {
namespace {

constexpr std::uint64_t widest_access = 16;
constexpr std::uint64_t most_unrolled_pieces = 64;

struct Side {
  llvm::Value* pointer;
  llvm::Align alignment;
  bool is_local;

  std::uint64_t widest() const { return is_local ? widest_access : alignment.value(); }
};

class Expansion {
 public:
  explicit Expansion(llvm::MemIntrinsic& call)
      : call_(call),
        builder_(&call),
        to_{call.getRawDest(), call.getDestAlign().valueOrOne(), is_local(call.getRawDest())} {
    if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&call)) {
      from_ = {copy->getRawSource(), copy->getSourceAlign().valueOrOne(),
               is_local(copy->getRawSource())};
    }
    widest_ = std::min({widest_access, to_.widest(), from_.widest()});
  }

  // The copy of a struct argument stays whole too, so that it may yet be dropped.
  bool can_wait() const {
    if (!to_.is_local || from_.is_local) return to_.is_local;
    return is_struct_argument(from_.pointer);
  }

  void run() {
    const auto* length = llvm::dyn_cast<llvm::ConstantInt>(call_.getLength());
    if (length != nullptr && length->getZExtValue() <= most_unrolled_pieces * widest_) {
      unroll(length->getZExtValue());
    } else {
      const std::uint64_t bytes = length == nullptr ? 1 : length->getZExtValue();
      loop(std::min(widest_, bytes & -bytes));
    }
    call_.eraseFromParent();
  }

 private:
  llvm::Value* at(const Side& side, llvm::Value* offset) {
    return builder_.CreateGEP(builder_.getInt8Ty(), side.pointer, offset);
  }

  // A local is accessed as an integer, which promotion can cut to fit its members.
  llvm::Type* type_for(const Side& side, std::uint64_t bytes) {
    if (side.is_local || bytes <= 4) return builder_.getIntNTy(8 * bytes);
    return llvm::FixedVectorType::get(builder_.getInt32Ty(), bytes / 4);
  }

  llvm::Value* load(llvm::Value* offset, std::uint64_t bytes) {
    if (auto* fill = llvm::dyn_cast<llvm::MemSetInst>(&call_)) {
      if (bytes <= 8) {
        llvm::IntegerType* type = builder_.getIntNTy(8 * bytes);
        return builder_.CreateMul(
            builder_.CreateZExt(fill->getValue(), type),
            llvm::ConstantInt::get(type, 0x0101010101010101 >> (64 - 8 * bytes)));
      }
      return builder_.CreateVectorSplat(2, load(offset, 8));
    }
    return builder_.CreateAlignedLoad(type_for(from_, bytes), at(from_, offset),
                                      llvm::commonAlignment(from_.alignment, bytes),
                                      call_.isVolatile());
  }

  // A copy of a struct lists its members. The rest becomes zero, and so defined.
  llvm::Value* without_padding(llvm::Value* value, std::uint64_t offset, std::uint64_t bytes) {
    const llvm::MDNode* members = call_.getMetadata(llvm::LLVMContext::MD_tbaa_struct);
    if (members == nullptr) return value;
    const auto number = [&](unsigned i) {
      return llvm::mdconst::extract<llvm::ConstantInt>(members->getOperand(i))->getZExtValue();
    };
    llvm::APInt kept(8 * bytes, 0);
    for (unsigned i = 0; i < members->getNumOperands(); i += 3) {
      const std::uint64_t first = std::max(number(i), offset);
      const std::uint64_t end = std::min(number(i) + number(i + 1), offset + bytes);
      if (first < end) kept.setBits(8 * (first - offset), 8 * (end - offset));
    }
    if (kept.isAllOnes()) return value;
    return builder_.CreateAnd(builder_.CreateBitCast(value, builder_.getIntNTy(8 * bytes)), kept);
  }

  void store(llvm::Value* value, llvm::Value* offset, std::uint64_t bytes) {
    if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(offset); known && !to_.is_local) {
      value = without_padding(value, known->getZExtValue(), bytes);
    }
    builder_.CreateAlignedStore(builder_.CreateBitCast(value, type_for(to_, bytes)),
                                at(to_, offset), llvm::commonAlignment(to_.alignment, bytes),
                                call_.isVolatile());
  }

  // All the loads come first, which serves memmove too.
  void unroll(std::uint64_t length) {
    std::vector<std::tuple<llvm::Value*, llvm::Value*, std::uint64_t>> pieces;
    for (std::uint64_t done = 0, bytes = 0; done < length; done += bytes) {
      bytes = std::min(widest_, std::bit_floor(length - done));
      pieces.emplace_back(load(builder_.getInt64(done), bytes), builder_.getInt64(done), bytes);
    }
    for (const auto& [value, offset, bytes] : pieces) store(value, offset, bytes);
  }

  void loop(std::uint64_t bytes) {
    llvm::Value* length = builder_.CreateZExt(call_.getLength(), builder_.getInt64Ty());
    llvm::Value* backwards = builder_.getFalse();
    if (llvm::isa<llvm::MemMoveInst>(call_)) {
      backwards = builder_.CreateICmpUGT(builder_.CreatePtrToInt(to_.pointer, length->getType()),
                                         builder_.CreatePtrToInt(from_.pointer, length->getType()));
    }
    llvm::BasicBlock* before = call_.getParent();
    llvm::BasicBlock* after = before->splitBasicBlock(&call_);
    auto* body = llvm::BasicBlock::Create(call_.getContext(), "", before->getParent(), after);
    before->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(before);
    builder_.CreateCondBr(builder_.CreateIsNull(length), after, body);

    builder_.SetInsertPoint(body);
    llvm::PHINode* done = builder_.CreatePHI(length->getType(), 2);
    llvm::Value* next = builder_.CreateAdd(done, builder_.getInt64(bytes));
    llvm::Value* offset = builder_.CreateSelect(backwards, builder_.CreateSub(length, next), done);
    store(load(offset, bytes), offset, bytes);
    builder_.CreateCondBr(builder_.CreateICmpULT(next, length), body, after);
    done->addIncoming(builder_.getInt64(0), before);
    done->addIncoming(next, body);
  }

  llvm::MemIntrinsic& call_;
  llvm::IRBuilder<> builder_;
  Side to_;
  Side from_{nullptr, {}, true};
  std::uint64_t widest_;
};

}  // namespace

void expand_memory_copies(llvm::Function& function) {
  for (llvm::MemIntrinsic* call : all_of_kind<llvm::MemIntrinsic>(function)) {
    if (Expansion expansion(*call); !expansion.can_wait()) expansion.run();
  }
}

void expand_all_copies(llvm::Function& function) {
  for (llvm::MemIntrinsic* call : all_of_kind<llvm::MemIntrinsic>(function)) Expansion(*call).run();
}

}  // namespace kstudy::emulator
