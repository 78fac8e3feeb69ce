#include "bridge/driver.h"

#include "bridge/stages.h"
#include "bridge/versions.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LLVMRemarkStreamer.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Pass.h>
#include <llvm/PassInfo.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace {

struct Text {
    std::string bytes;
    raw_string_ostream stream{bytes};

    char *message() const {
        return LLVMCreateMessage(bytes.c_str());
    }
    LLVMMemoryBufferRef buffer() const {
        return wrap(MemoryBuffer::getMemBufferCopy(bytes).release());
    }
};

// The base class answers for the -pass-remarks options.
struct ListeningHandler final : DiagnosticHandler {
    DiagnosticListener listener;

    explicit ListeningHandler(const DiagnosticListener &listener) : listener(listener) {}

    bool wanted(StringRef pass) const {
        return listener.any_remarks && listener.wants_remarks(listener.context, pass.str().c_str());
    }
    bool isPassedOptRemarkEnabled(StringRef pass) const override {
        return wanted(pass) || DiagnosticHandler::isPassedOptRemarkEnabled(pass);
    }
    bool isMissedOptRemarkEnabled(StringRef pass) const override {
        return wanted(pass) || DiagnosticHandler::isMissedOptRemarkEnabled(pass);
    }
    bool isAnalysisRemarkEnabled(StringRef pass) const override {
        return wanted(pass) || DiagnosticHandler::isAnalysisRemarkEnabled(pass);
    }
    bool isAnyRemarkEnabled() const override {
        return listener.any_remarks || DiagnosticHandler::isAnyRemarkEnabled();
    }

    bool printed(const DiagnosticInfoOptimizationBase &remark) const {
        StringRef pass = remark.getPassName();
        return !wanted(pass)       ? remark.isEnabled()
               : remark.isPassed() ? DiagnosticHandler::isPassedOptRemarkEnabled(pass)
               : remark.isMissed() ? DiagnosticHandler::isMissedOptRemarkEnabled(pass)
                                   : DiagnosticHandler::isAnalysisRemarkEnabled(pass);
    }

    void deliver(const DiagnosticInfoOptimizationBase &remark) const {
        std::vector<SpillwayArgument> arguments;
        for (const auto &argument : remark.getArgs())
            arguments.push_back({argument.Key.c_str(), argument.Val.c_str()});
        DiagnosticLocation location = remark.getLocation();
        std::string pass = remark.getPassName().str(), name = remark.getRemarkName().str(),
                    function = remark.getFunction().getName().str(), message = remark.getMsg(),
                    file = location.isValid() ? location.getRelativePath().str() : "";
        SpillwayRemark flat = {remark.isPassed()   ? SPILLWAY_PASSED
                               : remark.isMissed() ? SPILLWAY_MISSED
                                                   : SPILLWAY_ANALYSIS,
                               pass.c_str(),
                               name.c_str(),
                               function.c_str(),
                               location.isValid() ? file.c_str() : nullptr,
                               location.getLine(),
                               location.getColumn(),
                               message.c_str(),
                               arguments.data(),
                               arguments.size()};
        listener.remark(listener.context, &flat);
    }

    bool handleDiagnostics(const DiagnosticInfo &info) override {
        if (const auto *remark = dyn_cast<DiagnosticInfoOptimizationBase>(&info)) {
            if (wanted(remark->getPassName()))
                deliver(*remark);
            if (!printed(*remark))
                return true;
        }
        Text text;
        DiagnosticPrinterRawOStream printer(text.stream);
        info.print(printer);
        listener.diagnostic(listener.context, LLVMGetDiagInfoSeverity(wrap(&info)),
                            text.bytes.c_str());
        return true;
    }
};

} // namespace

struct RemarkRecord : Text {};

char *bridge_parse_command_line(int count, const char *const *arguments) {
    Text errors;
    return cl::ParseCommandLineOptions(count, arguments, "", &errors.stream) ? nullptr
                                                                             : errors.message();
}

char *bridge_parse_with_layout(LLVMContextRef context, LLVMMemoryBufferRef buffer,
                               const char *layout, LLVMModuleRef *module) {
    SMDiagnostic problem;
    ParserCallbacks callbacks([&](StringRef, StringRef) {
        return layout ? std::optional<std::string>(layout) : std::nullopt;
    });
    *module = wrap(parseIR(*unwrap(buffer), problem, *unwrap(context), callbacks).release());
    if (*module)
        return nullptr;
    Text text;
    problem.print(nullptr, text.stream, /*ShowColors=*/false);
    return text.message();
}

LLVMMemoryBufferRef bridge_write_exact_bitcode(LLVMModuleRef module) {
    Text bitcode;
    WriteBitcodeToFile(*unwrap(module), bitcode.stream, /*ShouldPreserveUseListOrder=*/true);
    return bitcode.buffer();
}

bool bridge_target_has_processor(LLVMTargetRef target, const char *triple, const char *processor) {
    std::unique_ptr<MCSubtargetInfo> info(reinterpret_cast<Target *>(target)->createMCSubtargetInfo(
        versions::tripleArgument(Triple(triple)), "", ""));
    return info && info->isCPUStringValid(processor);
}

void bridge_use_llc_defaults(LLVMTargetMachineRef machine, LLVMModuleRef module) {
    auto &target = *reinterpret_cast<TargetMachine *>(machine);
    target.Options.UseInitArray = true;
    target.Options.NoTrappingFPMath = false;
    target.Options.VerifyArgABICompliance = false;
    if (auto model = unwrap(module)->getCodeModel())
        target.setCodeModel(*model);
}

void bridge_fuse_all_fp(LLVMTargetMachineRef machine) {
    reinterpret_cast<TargetMachine *>(machine)->Options.AllowFPOpFusion = FPOpFusion::Fast;
}

void bridge_separate_sections(LLVMTargetMachineRef machine) {
    TargetOptions &options = reinterpret_cast<TargetMachine *>(machine)->Options;
    options.FunctionSections = options.DataSections = true;
}

char *bridge_emit(LLVMTargetMachineRef machine, LLVMModuleRef module, bool object, bool lean,
                  LLVMMemoryBufferRef *code) {
    struct Pipeline : legacy::PassManager {
        bool lean;
        void add(Pass *pass) override {
            const PassInfo *info = Pass::lookupPassInfo(pass->getPassID());
            if (lean && info && info->getPassArgument() == PASS_NAME_SLSR)
                delete pass;
            else
                PassManager::add(pass);
        }
    };
    SmallString<0> bytes;
    raw_svector_ostream stream(bytes);
    Pipeline pipeline;
    pipeline.lean = lean;
    TargetMachine &target = *reinterpret_cast<TargetMachine *>(machine);
    if (lean)
        target.setOptLevel(std::min(target.getOptLevel(), CodeGenOptLevel::Default));
    bool failed = target.addPassesToEmitFile(pipeline, stream, nullptr,
                                             object ? CodeGenFileType::ObjectFile
                                                    : CodeGenFileType::AssemblyFile);
    if (!failed)
        pipeline.run(*unwrap(module));
    *code = LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes.data(), bytes.size(), "");
    return failed ? LLVMCreateMessage("this target cannot write a file of that type") : nullptr;
}

unsigned bridge_largest_function(LLVMModuleRef module) {
    unsigned largest = 0;
    for (const Function &function : *unwrap(module))
        largest = std::max(largest, function.getInstructionCount());
    return largest;
}

unsigned bridge_bitcode_producer(SpillwayBytes ir) {
    std::string name =
        expectedToOptional(getBitcodeProducerString({{ir.data, ir.size}, ""})).value_or("");
    StringRef version = StringRef(name).drop_until(isDigit);
    unsigned major = 0;
    version.consumeInteger(10, major);
    return major;
}

bool bridge_has_address_taken(LLVMValueRef function) {
    return unwrap<Function>(function)->hasAddressTaken(nullptr, /*IgnoreCallbackUses=*/false,
                                                       /*IgnoreAssumeLikeCalls=*/true,
                                                       /*IngoreLLVMUsed=*/true);
}

void bridge_delete_body(LLVMValueRef function) {
    unwrap<Function>(function)->deleteBody();
    unwrap<Function>(function)->setComdat(nullptr);
}

void bridge_listen(LLVMContextRef context, const DiagnosticListener *listener) {
    unwrap(context)->setDiagnosticHandler(std::make_unique<ListeningHandler>(*listener));
}

char *bridge_start_record(LLVMContextRef context, const char *format, const char *filter,
                          RemarkRecord **record) {
    *record = new RemarkRecord;
    Error error = setupLLVMOptimizationRemarks(*unwrap(context), (*record)->stream, filter, format,
                                               /*RemarksWithHotness=*/false);
    return error ? LLVMCreateMessage(toString(std::move(error)).c_str()) : nullptr;
}

LLVMMemoryBufferRef bridge_finish_record(LLVMContextRef context, RemarkRecord *record) {
    std::unique_ptr<RemarkRecord> owned(record);
    versions::finishRemarks(*unwrap(context));
    return record->buffer();
}

const void *bridge_save_crash_notes() {
    return SavePrettyStackState();
}

void bridge_restore_crash_notes(const void *notes) {
    RestorePrettyStackState(notes);
}
