// Keeps a compilation on the side from the host's eyes, and leaves the context as it was.
#ifndef SPILLWAY_BRIDGE_ISOLATION_H
#define SPILLWAY_BRIDGE_ISOLATION_H

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/OptBisect.h>

// Whether the context keeps remarks that nobody has asked for from its handler.
bool respectsFilters(llvm::LLVMContext &context);

// While one lives, no diagnostic reaches the host, and no pass uses up a number of
// -opt-bisect-limit.
class Isolation {
  public:
    explicit Isolation(llvm::LLVMContext &context);
    Isolation(const Isolation &) = delete;
    Isolation &operator=(const Isolation &) = delete;
    ~Isolation();
    bool sawErrors() const;
    bool wasQuiet() const; // but for remarks

  private:
    llvm::LLVMContext &context;
    bool filters, records;
    std::unique_ptr<llvm::DiagnosticHandler> handler;
    llvm::OptPassGate &gate;
    llvm::OptPassGate open;
};

#endif
