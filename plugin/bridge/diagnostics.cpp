#include "bridge/diagnostics.h"
#include "bridge/isolation.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/LLVMRemarkStreamer.h>
#include <llvm/Remarks/RemarkStreamer.h>

using namespace llvm;

namespace {

constexpr StringLiteral FiguresPass = "kernel-resource-usage";

struct Tap : DiagnosticHandler {
    std::unique_ptr<DiagnosticHandler> inner;
    FigureListener listener = nullptr;
    void *state = nullptr;
    bool filters = false;

    bool handleDiagnostics(const DiagnosticInfo &info) override {
        const auto *remark = dyn_cast<DiagnosticInfoOptimizationBase>(&info);
        if (!remark || remark->getPassName() != FiguresPass)
            return inner->handleDiagnostics(info);
        listener(state, remark->getArgs().back().Key.c_str(), remark->getArgs().back().Val.c_str());
        return !inner->isAnalysisRemarkEnabled(FiguresPass) || inner->handleDiagnostics(info);
    }
    bool isAnalysisRemarkEnabled(StringRef pass) const override {
        return pass == FiguresPass || inner->isAnalysisRemarkEnabled(pass);
    }
    bool isMissedOptRemarkEnabled(StringRef pass) const override {
        return inner->isMissedOptRemarkEnabled(pass);
    }
    bool isPassedOptRemarkEnabled(StringRef pass) const override {
        return inner->isPassedOptRemarkEnabled(pass);
    }
    bool isAnyRemarkEnabled() const override {
        return true;
    }
};

template <typename Kind> void emit(const Function &function, const BridgeRemark &source) {
    DiagnosticLocation location(function.getSubprogram());
    if (source.location)
        location = DiagnosticLocation(DebugLoc(unwrap<DILocation>(source.location)));
    Kind remark(source.pass, source.name, location, &function.getEntryBlock());
    for (size_t i = 0; i < source.count; i++) {
        if (i == source.shown)
            remark << DiagnosticInfoOptimizationBase::setExtraArgs();
        remark << typename Kind::Argument(source.arguments[2 * i], source.arguments[2 * i + 1]);
    }
    if (source.file)
        addToRemarkFile(*source.file, remark);
    if (source.shown && !source.quiet && remark.isEnabled())
        function.getContext().diagnose(remark);
    else if (LLVMRemarkStreamer *record = function.getContext().getLLVMRemarkStreamer())
        record->emit(remark);
}

} // namespace

bool bridge_shows_remarks(LLVMContextRef context, BridgeRemarkKind kind, const char *pass) {
    const DiagnosticHandler &handler = *unwrap(context)->getDiagHandlerPtr();
    if (kind == BRIDGE_ANALYSIS)
        return handler.isAnalysisRemarkEnabled(pass);
    return kind == BRIDGE_PASSED ? handler.isPassedOptRemarkEnabled(pass)
                                 : handler.isMissedOptRemarkEnabled(pass);
}

bool bridge_records_remarks(LLVMContextRef context, const char *pass) {
    return unwrap(context)->getLLVMRemarkStreamer() &&
           unwrap(context)->getMainRemarkStreamer()->matchesFilter(pass);
}

void bridge_emit_remark(LLVMValueRef function, const BridgeRemark *remark) {
    if (remark->kind == BRIDGE_PASSED)
        emit<OptimizationRemark>(*unwrap<Function>(function), *remark);
    else if (remark->kind == BRIDGE_MISSED)
        emit<OptimizationRemarkMissed>(*unwrap<Function>(function), *remark);
    else
        emit<OptimizationRemarkAnalysis>(*unwrap<Function>(function), *remark);
}

void bridge_warn(LLVMContextRef context, const char *message) {
    unwrap(context)->diagnose(DiagnosticInfoGeneric(message, DS_Warning));
}

void bridge_report_error(LLVMContextRef context, const char *message) {
    unwrap(context)->emitError(message);
}

void bridge_start_listening(LLVMContextRef context, FigureListener listener, void *state) {
    auto tap = std::make_unique<Tap>();
    bool filters = tap->filters = respectsFilters(*unwrap(context));
    tap->inner = unwrap(context)->getDiagnosticHandler();
    tap->listener = listener;
    tap->state = state;
    unwrap(context)->setDiagnosticHandler(std::move(tap), filters);
}

void bridge_stop_listening(LLVMContextRef context) {
    std::unique_ptr<DiagnosticHandler> handler = unwrap(context)->getDiagnosticHandler();
    Tap &tap = static_cast<Tap &>(*handler);
    tap.inner->HasErrors |= tap.HasErrors;
    unwrap(context)->setDiagnosticHandler(std::move(tap.inner), tap.filters);
}
