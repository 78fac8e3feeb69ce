#include "bridge/object.h"

#include "bridge/versions.h"

#include <llvm/BinaryFormat/Magic.h>
#include <llvm/BinaryFormat/MsgPackDocument.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/MC/MCAsmBackend.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCCodeEmitter.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCObjectFileInfo.h>
#include <llvm/MC/MCObjectWriter.h>
#include <llvm/MC/MCParser/MCAsmParser.h>
#include <llvm/MC/MCParser/MCTargetAsmParser.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Object/OffloadBinary.h>
#include <llvm/Object/OffloadBundle.h>
#include <llvm/Support/SourceMgr.h>

using namespace llvm;
using namespace llvm::object;

// Declares `name` with the value of an Expected, or returns its error.
#define TAKE(name, ...)                                                                            \
    auto name##OrError = (__VA_ARGS__);                                                            \
    if (!name##OrError)                                                                            \
        return name##OrError.takeError();                                                          \
    auto &name = *name##OrError

namespace {

constexpr unsigned MostNesting = 8;
constexpr uint64_t MostUnpackedBytes = 16ULL << 30;

StringRef view(SpillwayBytes bytes) {
    return {bytes.data, bytes.size};
}

SpillwayBytes flat(StringRef bytes) {
    return {bytes.data(), bytes.size()}; // NOLINT(bugprone-suspicious-stringview-data-usage)
}

const char *keep(Arena *arena, const Twine &text) {
    return arena_format(arena, "%s", text.str().c_str());
}

SpillwayBytes keepBytes(Arena *arena, StringRef bytes) {
    return {arena_string(arena, flat(bytes).data, bytes.size()), bytes.size()};
}

const char *keep(Arena *arena, Error error) {
    return error ? keep(arena, toString(std::move(error))) : nullptr;
}

struct Unpacker {
    const GpuCodeVisitor &visitor;
    StringRef path;
    const char *member = nullptr;
    unsigned depth = 0;

    Unpacker inner() const {
        return {visitor, path, member, depth + 1};
    }

    Error archive(StringRef bytes) const {
        TAKE(archive, Archive::create({bytes, path}));
        Error status = Error::success();
        for (const Archive::Child &child : archive->children(status)) {
            if (Error error = archiveMember(child))
                return joinErrors(std::move(error), std::move(status));
        }
        return status;
    }

    Error archiveMember(const Archive::Child &child) const {
        TAKE(buffer, child.getMemoryBufferRef());
        std::string name = buffer.getBufferIdentifier().str();
        Error error = Unpacker{visitor, path, name.c_str(), depth + 1}.any(buffer.getBuffer());
        return error ? createFileError(name, std::move(error)) : Error::success();
    }

    Error binary(StringRef bytes) const {
        TAKE(file, ObjectFile::createObjectFile({bytes, path}));
        if (file->isELF() && cast<ELFObjectFileBase>(*file).getEMachine() == ELF::EM_AMDGPU) {
            const char *error = visitor.code_object(visitor.context, flat(bytes), member);
            return error ? createStringError(Twine(error)) : Error::success();
        }
        for (SectionRef section : file->sections()) {
            TAKE(name, section.getName());
            if (!name.starts_with(".hip_fat") && !name.starts_with(".llvm.offloading") &&
                !name.starts_with("__CLANG_OFFLOAD_BUNDLE__"))
                continue;
            TAKE(contents, section.getContents());
            if (Error error = inner().any(contents))
                return error;
        }
        return Error::success();
    }

    // These three return how many bytes they have read.

    Expected<uint64_t> bundle(StringRef bytes) const {
        TAKE(bundle, OffloadBundleFatBin::create({bytes, path}, 0, path));
        uint64_t end = 0;
        for (const OffloadBundleEntry &entry : bundle->getEntries()) {
            if (entry.Offset > bytes.size() || entry.Size > bytes.size() - entry.Offset)
                return createStringError("an offload bundle is cut short");
            if (Error error = inner().any(bytes.substr(entry.Offset, entry.Size)))
                return error;
            end = std::max(end, entry.Offset + entry.Size);
        }
        return end ? end : bytes.size();
    }

    Expected<uint64_t> compressedBundle(StringRef bytes) const {
        TAKE(header, versions::measureBundle(bytes));
        uint64_t size = header.size ? header.size : std::min(bytes.find("CCOB", 1), bytes.size());
        if (size > bytes.size())
            return createStringError("a compressed offload bundle is cut short");
        if (header.unpackedSize > MostUnpackedBytes)
            return createStringError("a compressed offload bundle holds over 16 GiB");
        TAKE(plain, versions::unpackBundle(bytes.take_front(size)));
        if (Error error = inner().any(plain->getBuffer()))
            return error;
        return size;
    }

    Expected<uint64_t> offloadBinary(StringRef bytes) const {
        OffloadBinary::Header header;
        memcpy(&header, bytes.data(), std::min(sizeof header, bytes.size()));
        if (bytes.size() < sizeof header || header.Size < sizeof header ||
            header.Size > bytes.size())
            return createStringError("an offload binary is cut short");
        SmallVector<OffloadFile> files;
        if (Error error = extractOffloadBinaries({bytes.take_front(header.Size), path}, files))
            return error;
        for (const OffloadFile &file : files) {
            if (Error error = inner().any(file.getBinary()->getImage()))
                return error;
        }
        return header.Size;
    }

    Expected<uint64_t> first(StringRef bytes) const {
        file_magic magic = identify_magic(bytes);
        switch (magic) {
        case file_magic::offload_bundle:
            return bundle(bytes);
        case file_magic::offload_bundle_compressed:
            return compressedBundle(bytes);
        case file_magic::offload_binary:
            return offloadBinary(bytes);
        case file_magic::archive:
            if (Error error = archive(bytes))
                return error;
            break;
        case file_magic::bitcode:
            visitor.bitcode(visitor.context);
            break;
        case file_magic::elf_relocatable:
        case file_magic::elf_executable:
        case file_magic::elf_shared_object:
            if (Error error = binary(bytes))
                return error;
            break;
        default: // inside, there may be another vendor's code, or an archive's odd member
            if (!depth)
                return createStringError("it is no object file, archive or offload bundle");
        }
        return bytes.size();
    }

    // A linker puts the bundles of its inputs one behind the other, with zeros between them.
    Error any(StringRef bytes) const {
        if (depth > MostNesting)
            return createStringError("its containers are nested too deeply");
        do {
            TAKE(size, first(bytes));
            bytes = bytes.drop_front(size).ltrim('\0');
        } while (!bytes.empty());
        return Error::success();
    }
};

using Elf = ELFFile<ELF64LE>;

Error readSymbols(Arena *arena, const Elf &elf, const Elf::Elf_Shdr &table, ElfFile *file) {
    TAKE(symbols, elf.symbols(&table));
    TAKE(names, elf.getStringTableForSymtab(table));
    for (const Elf::Elf_Sym &symbol : symbols) {
        TAKE(name, symbol.getName(names));
        if (symbol.st_shndx >= file->sections.count && symbol.st_shndx < ELF::SHN_LORESERVE)
            return createStringError("a symbol lies in a section that does not exist");
        PUSH(arena, file->symbols,
             ElfSymbol{flat(name).data, symbol.st_value, symbol.st_size, symbol.st_shndx,
                       symbol.getBinding(), symbol.getType(), symbol.st_other});
    }
    return Error::success();
}

Error readRelocations(Arena *arena, const Elf &elf, const Elf::Elf_Shdr &table, ElfFile *file) {
    TAKE(relocations, elf.relas(table));
    for (const Elf::Elf_Rela &entry : relocations) {
        if (table.sh_info >= file->sections.count || entry.getSymbol(false) >= file->symbols.count)
            return createStringError("a relocation refers to nothing");
        PUSH(arena, file->sections.items[table.sh_info].relocations,
             ElfRelocation{entry.r_offset, entry.r_addend, entry.getType(false),
                           entry.getSymbol(false)});
    }
    return Error::success();
}

Error readSection(Arena *arena, const Elf &elf, const Elf::Elf_Shdr &header, ElfSection *section) {
    TAKE(name, elf.getSectionName(header));
    *section = {name.empty() ? "" : flat(name).data,
                {nullptr, header.sh_size},
                header.sh_flags,
                header.sh_addr,
                header.sh_addralign,
                header.sh_entsize,
                header.sh_type,
                header.sh_link,
                header.sh_info,
                {},
                {}};
    if (header.sh_type == ELF::SHT_NOBITS || header.sh_type == ELF::SHT_NULL)
        return Error::success();
    TAKE(contents, elf.getSectionContents(header));
    section->bytes = flat(toStringRef(contents));
    if (header.sh_type != ELF::SHT_NOTE)
        return Error::success();
    Error status = Error::success();
    for (Elf::Elf_Note note : elf.notes(header, status)) {
        if (note.getName() == "AMDGPU" && note.getType() == ELF::NT_AMDGPU_METADATA)
            PUSH(arena, section->metadata, flat(note.getDescAsStringRef(4)));
    }
    return status;
}

// Later versions name it in their metadata, and may have one that would make LLVM crash here.
const char *processorName(StringRef bytes, const Elf::Elf_Ehdr &header) {
    unsigned machine = header.e_flags & ELF::EF_AMDGPU_MACH;
    bool old = header.e_ident[ELF::EI_ABIVERSION] == ELF::ELFABIVERSION_AMDGPU_HSA_V3 &&
               machine >= ELF::EF_AMDGPU_MACH_AMDGCN_GFX801 &&
               machine <= ELF::EF_AMDGPU_MACH_AMDGCN_GFX90A;
    auto file = old ? expectedToOptional(ELF64LEObjectFile::create({bytes, ""})) : std::nullopt;
    return file ? flat(static_cast<ObjectFile &>(*file).tryGetCPUName().value_or("")).data : "";
}

Error readElf(Arena *arena, StringRef bytes, ElfFile *file) {
    TAKE(elf, Elf::create(bytes));
    const Elf::Elf_Ehdr &header = elf.getHeader();
    if (!header.checkMagic() || header.getFileClass() != ELF::ELFCLASS64 ||
        header.e_machine != ELF::EM_AMDGPU)
        return createStringError("it is no AMD GPU code object");
    *file = {processorName(bytes, header),
             header.e_type == ELF::ET_REL,
             header.e_ident[ELF::EI_OSABI],
             header.e_ident[ELF::EI_ABIVERSION],
             header.e_flags,
             {},
             {}};
    TAKE(sections, elf.sections());
    const Elf::Elf_Shdr *symbols = nullptr;
    for (const Elf::Elf_Shdr &entry : sections) {
        ElfSection section;
        if (Error error = readSection(arena, elf, entry, &section))
            return error;
        PUSH(arena, file->sections, section);
        if (entry.sh_type == ELF::SHT_SYMTAB || (entry.sh_type == ELF::SHT_DYNSYM && !symbols))
            symbols = &entry;
    }
    if (Error error = symbols ? readSymbols(arena, elf, *symbols, file) : Error::success())
        return error;
    for (const Elf::Elf_Shdr &entry : sections) {
        if (entry.sh_type != ELF::SHT_RELA || !file->relocatable)
            continue;
        if (Error error = readRelocations(arena, elf, entry, file))
            return error;
    }
    return Error::success();
}

void flatten(Arena *arena, const std::string &path, msgpack::DocNode node, unsigned depth,
             Fields *fields) {
    if (depth > MostNesting || node.isEmpty())
        return;
    if (node.isMap()) {
        for (auto &[key, value] : node.getMap()) {
            if (key.isString())
                flatten(arena, path + key.getString().str(), value, depth + 1, fields);
        }
    } else if (node.isArray()) {
        for (auto [index, value] : enumerate(node.getArray()))
            flatten(arena, path + "[" + utostr(index) + "]", value, depth + 1, fields);
    } else if (node.getKind() != msgpack::Type::Binary) {
        PUSH(arena, *fields, Field{keep(arena, path), keep(arena, node.toString())});
    }
}

constexpr StringLiteral KernelsKey = "amdhsa.kernels";

} // namespace

bool bridge_is_binary(SpillwayBytes file) {
    return is_contained({file_magic::offload_bundle, file_magic::offload_bundle_compressed,
                         file_magic::offload_binary, file_magic::archive,
                         file_magic::elf_relocatable, file_magic::elf_executable,
                         file_magic::elf_shared_object},
                        file_magic::Impl(identify_magic(view(file))));
}

const char *bridge_visit_gpu_code(Arena *arena, SpillwayBytes file, const char *path,
                                  const GpuCodeVisitor *visitor) {
    return keep(arena, Unpacker{*visitor, path}.any(view(file)));
}

const char *bridge_read_elf(Arena *arena, SpillwayBytes bytes, ElfFile *file) {
    return keep(arena, readElf(arena, view(bytes), file));
}

const char *bridge_read_metadata(Arena *arena, SpillwayBytes note, Metadata *metadata) {
    msgpack::Document document;
    if (!document.readFromBlob(view(note), /*Multi=*/false) || !document.getRoot().isMap())
        return "a code object's metadata is damaged";
    msgpack::MapDocNode root = document.getRoot().getMap();
    for (msgpack::DocNode kernel : root[KernelsKey].getArray(/*Convert=*/true)) {
        Fields fields = {};
        flatten(arena, "", kernel, 0, &fields);
        PUSH(arena, metadata->kernels, fields);
    }
    root[KernelsKey] = document.getEmptyNode();
    flatten(arena, "", root, 0, &metadata->shared);
    return nullptr;
}

SpillwayBytes bridge_edit_metadata(Arena *arena, SpillwayBytes note, const Fields *numbers) {
    msgpack::Document document;
    document.readFromBlob(view(note), /*Multi=*/false);
    for (msgpack::DocNode kernel : document.getRoot().getMap()[KernelsKey].getArray()) {
        foreach_item (field, *numbers)
            kernel.getMap()[field->key] = uint64_t(strtoull(field->value, nullptr, 0));
        numbers++;
    }
    std::string blob;
    document.writeToBlob(blob);
    return keepBytes(arena, blob);
}

const char *bridge_assemble(Arena *arena, SpillwayBytes text, const char *processor,
                            const char *features, SpillwayBytes *object) {
    Triple triple("amdgcn-amd-amdhsa");
    std::string problem;
    const Target *target = TargetRegistry::lookupTarget(triple, problem);
    if (!target)
        return keep(arena, problem);
    SourceMgr sources;
    sources.AddNewSourceBuffer(MemoryBuffer::getMemBufferCopy(view(text)), SMLoc());
    sources.setDiagHandler(
        [](const SMDiagnostic &diagnostic, void *problem) {
            *static_cast<std::string *>(problem) = diagnostic.getMessage();
        },
        &problem);

    MCTargetOptions options;
    const auto &name = versions::tripleArgument(triple);
    std::unique_ptr<MCRegisterInfo> registers(target->createMCRegInfo(name));
    std::unique_ptr<MCAsmInfo> syntax(target->createMCAsmInfo(*registers, name, options));
    std::unique_ptr<MCInstrInfo> instructions(target->createMCInstrInfo());
    std::unique_ptr<MCSubtargetInfo> subtarget(
        target->createMCSubtargetInfo(name, processor, features));
    MCContext context(triple, versions::contextArgument(syntax),
                      versions::contextArgument(registers), versions::contextArgument(subtarget),
                      &sources);
    std::unique_ptr<MCObjectFileInfo> layout(target->createMCObjectFileInfo(context, true));
    context.setObjectFileInfo(layout.get());

    SmallString<0> bytes;
    raw_svector_ostream stream(bytes);
    std::unique_ptr<MCAsmBackend> backend(
        target->createMCAsmBackend(*subtarget, *registers, options));
    std::unique_ptr<MCObjectWriter> writer = backend->createObjectWriter(stream);
    std::unique_ptr<MCStreamer> streamer(target->createMCObjectStreamer(
        triple, context, std::move(backend), std::move(writer),
        std::unique_ptr<MCCodeEmitter>(target->createMCCodeEmitter(*instructions, context)),
        *subtarget));
    std::unique_ptr<MCAsmParser> parser(createMCAsmParser(sources, context, *streamer, *syntax));
    std::unique_ptr<MCTargetAsmParser> targetParser(
        versions::newAsmParser(*target, *subtarget, *parser, *instructions, options));
    parser->setTargetParser(*targetParser);
    if (parser->Run(/*NoInitialTextSection=*/false))
        return keep(arena, "cannot assemble: " + problem);
    *object = keepBytes(arena, bytes);
    return nullptr;
}

const char *bridge_demangle(Arena *arena, const char *name) {
    return keep(arena, demangle(name));
}
