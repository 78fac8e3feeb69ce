#include "signature.h"

#include "common/tool.h"

#include <llvm-c/Core.h>
#include <string.h>

static bool has_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    return LLVMGetEnumAttributeAtIndex(function, index, kind);
}

static bool translate_type(LLVMTypeRef llvm_type, Type *type) {
    switch (LLVMGetTypeKind(llvm_type)) {
    case LLVMVoidTypeKind:
        *type = (Type){.kind = TYPE_VOID};
        return true;
    case LLVMIntegerTypeKind:
        *type = (Type){.kind = TYPE_INTEGER, .bits = LLVMGetIntTypeWidth(llvm_type)};
        return type->bits <= 64;
    case LLVMFloatTypeKind:
        *type = (Type){.kind = TYPE_REAL, .bits = 32};
        return true;
    case LLVMDoubleTypeKind:
        *type = (Type){.kind = TYPE_REAL, .bits = 64};
        return true;
    case LLVMPointerTypeKind:
        *type = (Type){.kind = TYPE_POINTER, .bits = 8 * sizeof(void *)};
        return LLVMGetPointerAddressSpace(llvm_type) == 0;
    default:
        return false;
    }
}

// `index` counts as LLVM's attributes do: 0 is the result, and the parameters follow.
static Type read_type(Arena *arena, LLVMValueRef function, const char *name, unsigned index) {
    // Each of these moves a value away from where a C call puts it.
    static const char *const refused[] = {"byval",        "sret",       "inalloca",
                                          "preallocated", "inreg",      "swiftself",
                                          "swiftasync",   "swifterror", "nest"};
    const char *role = index ? arena_format(arena, "parameter %u", index) : "its result";
    LLVMTypeRef llvm_type = index ? LLVMTypeOf(LLVMGetParam(function, index - 1))
                                  : LLVMGetReturnType(LLVMGlobalGetValueType(function));
    Type type;
    if (!translate_type(llvm_type, &type))
        tool_fail("cannot call '%s': %s has the type %s, and only integers up to 64 bits, float, "
                  "double and ptr can be passed",
                  name, role, LLVMPrintTypeToString(llvm_type));
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        if (has_attribute(function, index, refused[i]))
            tool_fail("cannot call '%s': %s is marked %s", name, role, refused[i]);
    }
    type.is_unsigned = has_attribute(function, index, "zeroext") ||
                       (type.bits == 1 && !has_attribute(function, index, "signext"));
    return type;
}

static ffi_type *ffi_type_of(Type type) {
    if (type.kind == TYPE_VOID)
        return &ffi_type_void;
    if (type.kind == TYPE_POINTER)
        return &ffi_type_pointer;
    if (type.kind == TYPE_REAL)
        return type.bits == 32 ? &ffi_type_float : &ffi_type_double;
    // Never narrower than an int: a callee may rely on the extension that signext and zeroext
    // promise, and libffi does not extend what it passes on the stack.
    if (type.bits <= 32)
        return type.is_unsigned ? &ffi_type_uint32 : &ffi_type_sint32;
    return &ffi_type_uint64;
}

Signature read_signature(Arena *arena, LLVMModuleRef module, const char *name) {
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    if (!function)
        tool_fail("the module has no function '%s'", name);
    if (LLVMIsDeclaration(function))
        tool_fail("cannot call '%s': the module only declares it", name);
    if (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)))
        tool_fail("cannot call '%s': it takes a variable number of arguments", name);
    if (LLVMGetFunctionCallConv(function) != LLVMCCallConv)
        tool_fail("cannot call '%s': it does not use the C calling convention", name);

    unsigned count = LLVMCountParams(function);
    Signature signature = {name, read_type(arena, function, name, 0), NEW(arena, Type, count),
                           count, NEW(arena, ffi_cif, 1)};
    ffi_type **ffi_types = NEW(arena, ffi_type *, count);
    for (unsigned i = 0; i < count; i++) {
        signature.parameters[i] = read_type(arena, function, name, i + 1);
        ffi_types[i] = ffi_type_of(signature.parameters[i]);
    }
    if (ffi_prep_cif(signature.interface, FFI_DEFAULT_ABI, count, ffi_type_of(signature.result),
                     ffi_types) != FFI_OK)
        tool_fail("cannot call '%s': libffi refuses its signature", name);
    return signature;
}
