// The parameters that LLVM's protocol library lacks, or has without the fields that are needed.

#pragma once

#include "tool/server/Presenter.h"

namespace cutidy::server {

struct InitializeParams {
  ClientAbilities Client;
  std::string Root; ///< The workspace's folder; empty if there is none.
};

struct DocumentParams {
  llvm::lsp::TextDocumentIdentifier Target;
};

struct CodeActionParams {
  llvm::lsp::TextDocumentIdentifier Target;
  llvm::lsp::Range Selection;
  std::optional<std::vector<std::string>> Only;
  bool Automatic = false; ///< The cursor moved, and the user asked for nothing.

  bool wants(llvm::StringRef Kind) const;
};

/// An action that comes back for its edit.
struct ResolveParams {
  llvm::json::Object Action;
  llvm::lsp::TextDocumentIdentifier Target;
  std::optional<std::string> Finding; ///< Nothing for fix-all.
};

/// For an editor that knows code actions only as commands. Its arguments are the action's edit, and
/// then those of the action's own command.
inline constexpr llvm::StringLiteral ApplyCommand = "cutidy.applyEdit";

struct CommandParams {
  std::string Command;
  llvm::json::Array Arguments;
};

struct CancelParams {
  llvm::json::Value Id = nullptr;
};

bool fromJSON(const llvm::json::Value &Raw, InitializeParams &Params, llvm::json::Path Path);
bool fromJSON(const llvm::json::Value &Raw, DocumentParams &Params, llvm::json::Path Path);
bool fromJSON(const llvm::json::Value &Raw, CodeActionParams &Params, llvm::json::Path Path);
bool fromJSON(const llvm::json::Value &Raw, ResolveParams &Params, llvm::json::Path Path);
bool fromJSON(const llvm::json::Value &Raw, CommandParams &Params, llvm::json::Path Path);
bool fromJSON(const llvm::json::Value &Raw, CancelParams &Params, llvm::json::Path Path);

} // namespace cutidy::server
