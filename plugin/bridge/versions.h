// All that differs between LLVM 21, 22 and 23.
#ifndef SPILLWAY_BRIDGE_VERSIONS_H
#define SPILLWAY_BRIDGE_VERSIONS_H

#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm/Config/llvm-config.h>

// Its optimizer writes the waves that a kernel's group size implies into "amdgpu-waves-per-eu".
#define LLVM_INFERS_WAVES (LLVM_VERSION_MAJOR < 22)
#define AMDGPU_TARGET_NAME (LLVM_VERSION_MAJOR < 23 ? "amdgcn" : "amdgpu")

// Takes over the buffer.
static inline LLVMBool parse_ir(LLVMContextRef context, LLVMMemoryBufferRef buffer,
                                LLVMModuleRef *module, char **message) {
#if LLVM_VERSION_MAJOR < 22
    return LLVMParseIRInContext(context, buffer, module, message);
#else
    LLVMBool failed = LLVMParseIRInContext2(context, buffer, module, message);
    LLVMDisposeMemoryBuffer(buffer);
    return failed;
#endif
}

#ifdef __cplusplus

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/LLVMRemarkStreamer.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Object/OffloadBundle.h>
#include <llvm/Remarks/RemarkStreamer.h>
#include <llvm/Remarks/YAMLRemarkSerializer.h>

#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#include <llvm/Support/DataExtractor.h>
#endif

namespace versions {

using namespace llvm;

struct CompressedBundle {
    uint64_t size; // 0 if its header does not say
    uint64_t unpackedSize;
};

#if LLVM_VERSION_MAJOR >= 22

// As the factories of llvm::Target take it.
inline Triple tripleArgument(const Triple &triple) {
    return triple;
}

inline void finishRemarks(LLVMContext &context) {
    finalizeLLVMOptimizationRemarks(context);
}

inline auto newYamlSerializer(raw_ostream &out) {
    return std::make_unique<remarks::YAMLRemarkSerializer>(out);
}

inline void finishRemarks(remarks::RemarkStreamer &streamer) {
    streamer.releaseSerializer();
}

inline Expected<CompressedBundle> measureBundle(StringRef bytes) {
    auto header = object::CompressedOffloadBundle::CompressedBundleHeader::tryParse(bytes);
    if (!header)
        return header.takeError();
    return CompressedBundle{header->FileSize.value_or(0), header->UncompressedFileSize};
}

inline Expected<std::unique_ptr<MemoryBuffer>> unpackBundle(StringRef bytes) {
    return object::CompressedOffloadBundle::decompress(
        *MemoryBuffer::getMemBuffer(bytes, "", /*RequiresNullTerminator=*/false));
}

// Appends a spill or a reload. It is a template to spare this header those of code generation.
template <typename Block, typename Class>
void accessStackSlot(Block &block, bool store, unsigned reg, int slot, const Class *owner) {
    const auto &instrs = *block.getParent()->getSubtarget().getInstrInfo();
    if (store)
        instrs.storeRegToStackSlot(block, block.end(), reg, false, slot, owner, reg);
    else
        instrs.loadRegFromStackSlot(block, block.end(), reg, slot, owner, reg);
}

#else

template <typename Block, typename Class>
void accessStackSlot(Block &block, bool store, unsigned reg, int slot, const Class *owner) {
    const auto &instrs = *block.getParent()->getSubtarget().getInstrInfo();
    const auto *regs = block.getParent()->getSubtarget().getRegisterInfo();
    if (store)
        instrs.storeRegToStackSlot(block, block.end(), reg, false, slot, owner, regs, reg);
    else
        instrs.loadRegFromStackSlot(block, block.end(), reg, slot, owner, regs, reg);
}

inline StringRef tripleArgument(const Triple &triple) {
    return triple.str();
}

inline void finishRemarks(LLVMContext &context) {
    context.setLLVMRemarkStreamer(nullptr);
    context.setMainRemarkStreamer(nullptr);
}

inline auto newYamlSerializer(raw_ostream &out) {
    return std::make_unique<remarks::YAMLRemarkSerializer>(out, remarks::SerializerMode::Separate);
}

inline void finishRemarks(remarks::RemarkStreamer &) {}

// Its own reader does not know the third version of the header, which its clang writes.
struct BundleHeader : CompressedBundle {
    compression::Format format;
    StringRef payload;
};

inline Expected<BundleHeader> measureBundle(StringRef bytes) {
    DataExtractor data(bytes, /*IsLittleEndian=*/true, /*AddressSize=*/8);
    DataExtractor::Cursor at(strlen("CCOB"));
    unsigned version = data.getU16(at), width = version >= 3 ? 8 : 4;
    BundleHeader header;
    header.format = data.getU16(at) ? compression::Format::Zstd : compression::Format::Zlib;
    header.size = version >= 2 ? data.getUnsigned(at, width) : 0;
    header.unpackedSize = data.getUnsigned(at, width);
    data.getU64(at); // a hash
    header.payload = bytes.substr(at.tell());
    if (Error error = at.takeError())
        return error;
    return header;
}

inline Expected<std::unique_ptr<MemoryBuffer>> unpackBundle(StringRef bytes) {
    Expected<BundleHeader> header = measureBundle(bytes);
    if (!header)
        return header.takeError();
    SmallVector<uint8_t, 0> plain;
    if (Error error = compression::decompress(
            header->format, arrayRefFromStringRef(header->payload), plain, header->unpackedSize))
        return error;
    return MemoryBuffer::getMemBufferCopy(toStringRef(plain));
}

#endif

#if LLVM_VERSION_MAJOR >= 23

// As MCContext takes it.
template <typename T> T &contextArgument(const std::unique_ptr<T> &part) {
    return *part;
}

inline MCTargetAsmParser *newAsmParser(const Target &target, const MCSubtargetInfo &subtarget,
                                       MCAsmParser &parser, const MCInstrInfo &instructions,
                                       const MCTargetOptions &) {
    return target.createMCAsmParser(subtarget, parser, instructions);
}

inline const char *featureName(const SubtargetFeatureKV &feature) {
    return feature.key();
}

// Its classes of SGPRs end with vcc.
inline bool isNumbered(StringRef reg) {
    return !reg.starts_with("VCC");
}

template <typename Uniformity, typename V> bool isUniform(const Uniformity &uniformity, V *value) {
    return uniformity.isUniformAtDef(value);
}

template <typename V, typename Evolution> auto trackedRange(V *value, Evolution &evolution) {
    return computeConstantRange(value, false, evolution.getDataLayout());
}

#else

template <typename T> T *contextArgument(const std::unique_ptr<T> &part) {
    return part.get();
}

inline MCTargetAsmParser *newAsmParser(const Target &target, const MCSubtargetInfo &subtarget,
                                       MCAsmParser &parser, const MCInstrInfo &instructions,
                                       const MCTargetOptions &options) {
    return target.createMCAsmParser(subtarget, parser, instructions, options);
}

inline const char *featureName(const SubtargetFeatureKV &feature) {
    return feature.Key;
}

inline bool isNumbered(StringRef) {
    return true;
}

template <typename Uniformity, typename V> bool isUniform(const Uniformity &uniformity, V *value) {
    return uniformity.isUniform(value);
}

template <typename V, typename Evolution> auto trackedRange(V *value, Evolution &) {
    return computeConstantRange(value, false);
}

#endif

} // namespace versions

#endif // __cplusplus

#endif
