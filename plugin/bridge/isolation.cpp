#include "bridge/isolation.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/LLVMRemarkStreamer.h>

#include <array>

using namespace llvm;

namespace {

// With no field of its own, so that it fits wherever a handler is.
struct Silence : DiagnosticHandler {
    bool handleDiagnostics(const DiagnosticInfo &) override {
        DiagnosticContext = this;
        return true;
    }
    bool isAnalysisRemarkEnabled(StringRef) const override {
        return false;
    }
    bool isMissedOptRemarkEnabled(StringRef) const override {
        return false;
    }
    bool isPassedOptRemarkEnabled(StringRef) const override {
        return false;
    }
    bool isAnyRemarkEnabled() const override {
        return false;
    }
};
static_assert(sizeof(Silence) == sizeof(DiagnosticHandler));

struct Listener : Silence {
    bool warned = false;

    bool handleDiagnostics(const DiagnosticInfo &diagnostic) override {
        warned |= diagnostic.getSeverity() != DS_Remark;
        return true;
    }
};

bool stopRecording(LLVMContext &context) {
    bool records = context.getLLVMRemarkStreamer();
    context.setLLVMRemarkStreamer(nullptr);
    return records;
}

void resumeRecording(LLVMContext &context, bool records) {
    if (records)
        context.setLLVMRemarkStreamer(
            std::make_unique<LLVMRemarkStreamer>(*context.getMainRemarkStreamer()));
}

} // namespace

// The setting has no getter, and every way to install a handler overwrites it. So for one unwanted
// remark, a handler that only takes note stands in the very place of the host's.
bool respectsFilters(LLVMContext &context) {
    void *place = const_cast<DiagnosticHandler *>(context.getDiagHandlerPtr());
    std::array<char, sizeof(Silence)> saved;
    std::unique_ptr<Function> nowhere(Function::Create(
        FunctionType::get(Type::getVoidTy(context), false), GlobalValue::ExternalLinkage));
    bool records = stopRecording(context);
    memcpy(saved.data(), place, saved.size());
    const Silence *standIn = new (place) Silence;
    context.diagnose(OptimizationRemark("spillway-probe", "Probe", nowhere.get()));
    bool heard = standIn->DiagnosticContext;
    memcpy(place, saved.data(), saved.size());
    resumeRecording(context, records);
    return !heard;
}

Isolation::Isolation(LLVMContext &context)
    : context(context), filters(respectsFilters(context)), records(stopRecording(context)),
      handler(context.getDiagnosticHandler()), gate(context.getOptPassGate()) {
    context.setDiagnosticHandler(std::make_unique<Listener>());
    context.setOptPassGate(open);
}

Isolation::~Isolation() {
    context.setOptPassGate(gate);
    context.setDiagnosticHandler(std::move(handler), filters);
    resumeRecording(context, records);
}

bool Isolation::sawErrors() const {
    return context.getDiagHandlerPtr()->HasErrors;
}

bool Isolation::wasQuiet() const {
    return !static_cast<const Listener *>(context.getDiagHandlerPtr())->warned;
}
