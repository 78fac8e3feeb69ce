#include "bridge/records.h"

#include "bridge/versions.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/LLVMRemarkStreamer.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/StructuralHash.h>
#include <llvm/Remarks/RemarkStreamer.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/StringSaver.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

struct RemarkFile {
    LLVMContext &context;
    SmallString<0> path;
    std::string text;
    raw_string_ostream stream{text};
    remarks::RemarkStreamer streamer{versions::newYamlSerializer(stream)};

    explicit RemarkFile(LLVMContext &context) : context(context) {}
    ~RemarkFile() {
        versions::finishRemarks(streamer);
    }
};

namespace {

constexpr size_t LongestPart = 80;

std::string fileNamePart(StringRef text) {
    std::string part = text.take_front(LongestPart).str();
    for (char &letter : part)
        letter = isAlnum(letter) || letter == '-' ? letter : '_';
    return part;
}

// A build may compile one source several times, under different macros.
std::string macrosOf(const TargetMachine &machine) {
    BumpPtrAllocator memory;
    StringSaver saver(memory);
    SmallVector<const char *> words;
    cl::TokenizeGNUCommandLine(machine.Options.MCOptions.CommandlineArgs, saver, words);
    std::string macros;
    for (size_t i = 1; i < words.size(); i++) {
        if (StringRef(words[i - 1]) == "-D")
            macros += std::string(words[i]) + '\n';
    }
    return macros;
}

// What tells the module from all others of a build, and changes as little as it can in the next.
std::string identityOf(const Module &module) {
    SmallString<0> path(module.getModuleIdentifier());
    if (sys::fs::is_regular_file(path) && !sys::fs::make_absolute(path))
        return std::string(path);
    SmallVector<StringRef> names;
    for (const Function &function : module) {
        if (!function.isDeclaration() && !function.hasLocalLinkage())
            names.push_back(function.getName());
    }
    sort(names);
    // A JIT compiles many variants of one kernel under one name. A linker does not.
    bool linked = module.getSourceFileName() == "ld-temp.o";
    return join(names, "\n") + (linked ? "" : utohexstr(StructuralHash(module, true)));
}

std::string nameOf(const Module &module, const TargetMachine *machine) {
    StringRef processor = machine ? machine->getTargetCPU() : "";
    std::string identity = identityOf(module);
    if (machine)
        identity += macrosOf(*machine) + machine->getTargetFeatureString().str();
    auto first = find_if(module, [](const Function &each) { return !each.isDeclaration(); });
    if (first != module.end() && first->hasFnAttribute("target-cpu")) {
        processor = first->getFnAttribute("target-cpu").getValueAsString();
        // Only these make another architecture of a processor.
        for (StringRef feature :
             split(first->getFnAttribute("target-features").getValueAsString(), ','))
            identity += feature.ends_with("xnack") || feature.ends_with("sramecc") ? feature : "";
    }
    return fileNamePart(sys::path::stem(module.getModuleIdentifier())) + '.' +
           fileNamePart(processor) + '.' + utohexstr(xxh3_64bits(identity), true, 16) + ".opt.yaml";
}

std::error_code replaceFile(const Twine &path, StringRef text) {
    int descriptor;
    SmallString<0> temporary;
    // Not sys::fs::TempFile, which installs signal handlers in the host.
    if (std::error_code error = sys::fs::createUniqueFile(path + ".%%%%%%", descriptor, temporary))
        return error;
    raw_fd_ostream out(descriptor, true);
    out << text;
    out.close();
    std::error_code error = out.has_error() ? out.error() : sys::fs::rename(temporary, path);
    out.clear_error();
    if (error)
        std::ignore = sys::fs::remove(temporary);
    return error;
}

void report(LLVMContext &context, const Twine &path, std::error_code error) {
    context.emitError("spillway: -spillway-records: cannot write '" + path +
                      "': " + error.message());
}

} // namespace

RemarkFile *bridge_open_remark_file(const char *folder, LLVMModuleRef module,
                                    LLVMTargetMachineRef machine) {
    LLVMContext &context = unwrap(module)->getContext();
    if (std::error_code error = sys::fs::create_directories(folder)) {
        report(context, folder, error);
        return nullptr;
    }
    auto *file = new RemarkFile(context);
    sys::path::append(file->path, folder,
                      nameOf(*unwrap(module), reinterpret_cast<TargetMachine *>(machine)));
    return file;
}

void addToRemarkFile(RemarkFile &file, const DiagnosticInfoOptimizationBase &remark) {
    LLVMRemarkStreamer(file.streamer).emit(remark);
}

void bridge_close_remark_file(RemarkFile *file) {
    if (!file)
        return;
    if (std::error_code error =
            file->text.empty() ? sys::fs::remove(file->path) : replaceFile(file->path, file->text))
        report(file->context, file->path, error);
    delete file;
}
