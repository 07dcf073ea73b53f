// Findings and edits in the protocol's terms.

#pragma once

#include "tool/server/Documents.h"
#include "llvm/Support/LSP/Protocol.h"

namespace cutidy::server {

/// What the editor has said that it can do.
struct ClientAbilities {
  bool RelatedInformation = false;
  bool VersionedEdits = false;
  bool ResolvesEdits = false;
  bool ActionLiterals = false;
  bool MarkdownHover = false;
};

/// Markdown that explains the finding's check.
std::string helpFor(const Finding &Each);

class Presenter {
public:
  Presenter(const Documents &Open, const ClientAbilities &Client) : Open(Open), Client(Client) {}

  /// In UTF-16 units.
  llvm::lsp::Range rangeOf(const Location &Where) const;
  /// Whether a selection, or a cursor, is on the finding or next to it.
  bool touches(const llvm::lsp::Range &Selection, const Finding &Each) const;
  std::string uriOf(const std::string &File) const;
  llvm::json::Value diagnostic(const Finding &Each) const;
  /// The edits refer to the files' present text.
  llvm::json::Value workspaceEdit(llvm::ArrayRef<Edit> Edits) const;
  /// Gives a code action its edit, and a command if it needs one.
  void attach(const EditorFix &Repair, llvm::json::Object &Action) const;
  /// Whether an action has proposed to copy the runtime there.
  bool hasProposed(const std::string &Folder) const { return Proposed.contains(Folder); }
  /// The findings on the selected lines, nearest first.
  std::vector<Finding> findingsOn(const std::string &File, const llvm::lsp::Range &Selection) const;
  /// It has no edit yet.
  llvm::json::Object repairAction(const Finding &Each) const;
  llvm::json::Array suppressions(const std::string &File, llvm::ArrayRef<Finding> Findings) const;

private:
  llvm::json::Object quickFix(const Finding &Each, llvm::StringRef Title, bool Preferred) const;

  const Documents &Open;
  const ClientAbilities &Client;
  mutable std::set<std::string> Proposed;
};

} // namespace cutidy::server
