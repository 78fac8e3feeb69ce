#include "bridge/source.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugProgramInstruction.h>

using namespace llvm;

static std::string withoutArguments(StringRef name) {
    std::string bare;
    int depth = 0;
    for (char letter : name) {
        depth -= letter == '>' && depth;
        if (!depth)
            bare += letter == '<' ? "<..." : std::string(1, letter);
        depth += letter == '<';
    }
    return depth ? name.str() : bare; // as for operator<
}

char *bridge_demangled_name(LLVMValueRef function, bool bare) {
    std::string symbol = unwrap(function)->getName().str();
    std::string mangled = symbol.substr(0, symbol.find('.')); // the rest is LLVM's own
    ItaniumPartialDemangler demangler;
    if (!StringRef(mangled).starts_with("_Z") || demangler.partialDemangle(mangled.c_str()) ||
        !demangler.isFunction())
        return LLVMCreateMessage(symbol.c_str());
    std::unique_ptr<char, decltype(&free)> name(demangler.getFunctionName(nullptr, nullptr), free);
    return LLVMCreateMessage(bare ? withoutArguments(name.get()).c_str() : name.get());
}

const char *bridge_alloca_variable(LLVMValueRef alloca, size_t *length, LLVMMetadataRef *location) {
    SmallVector<DbgVariableRecord *> records =
        at::getDVRAssignmentMarkers(unwrap<Instruction>(alloca));
    append_range(records, findDVRDeclares(unwrap(alloca)));
    if (records.empty())
        return nullptr;
    const DILocalVariable *variable = records.front()->getVariable();
    const DILocation *marked = records.front()->getDebugLoc();
    *location = wrap(DILocation::get(variable->getContext(), variable->getLine(), 0,
                                     marked->getScope(), marked->getInlinedAt()));
    *length = variable->getName().size();
    return variable->getName().data();
}
