// The files that the editor has open, and what linting each of them last gave.

#pragma once

#include "tool/server/Fixes.h"
#include "tool/server/Planner.h"
#include <chrono>
#include <set>

namespace cutidy::server {

/// Files are named as the editor names them.
struct Review {
  std::optional<Unit> Linted;
  std::vector<Finding> Findings; ///< Also those in headers, but not those in the baseline.
  std::optional<Finding> Notice; ///< That the file was not read, or only in part.
  std::map<std::string, uint64_t> Sources;
  Inputs Read;
  /// When to try again, if it lacked a header that a build may yet generate.
  std::optional<std::chrono::steady_clock::time_point> Retry;
};

struct Document {
  std::string Uri;
  std::string RealPath;
  std::string Text;
  int64_t Version = 0;   ///< The editor's number.
  uint64_t Revision = 0; ///< Ours, which rises with each edit of any document.
  std::string Includes;  ///< Its #include lines.

  std::shared_ptr<Plan> How; ///< Null until it is needed.
  Review Last;
  bool Outdated = true;
  bool HeadersAreCached = false;
};

/// Linting polls `Attend`, which may edit or close any document. It returns false to stop all work.
class Documents {
public:
  Documents(const ServerOptions &Options, std::function<bool()> Attend)
      : Options(Options), Plans(Options), Attend(std::move(Attend)) {}

  void open(const std::string &File, std::string Uri, std::string Text, int64_t Version);
  void edit(const std::string &File, std::string Text, int64_t Version);
  void forgetPlan(const std::string &File);
  /// After any change on disk. A file whose inputs turn out to be the same is not parsed again.
  void forgetPlans();
  void close(const std::string &File);

  /// Null if it is not open.
  const Document *find(const std::string &File) const;
  Overlay buffers() const;
  /// The name under which the editor has a file open, through whatever link; or else `File`.
  std::string editorName(const std::string &File) const;

  /// Marks the documents whose headers, settings, baseline or compile command have changed.
  void lookForChanges();
  /// The outdated document that was edited last, or nothing. If a file is named, only it and the
  /// documents that read it count.
  std::optional<std::string> mostUrgent(const std::string &Concerning = "") const;
  /// Lints a document. False if an edit overtook it.
  bool review(const std::string &File);

  /// From every document that reads the file's present text.
  std::vector<Finding> findingsIn(const std::string &File) const;
  /// The open files, and the others in which they have findings.
  std::set<std::string> filesToReport() const;

  /// One finding's fix as `--fix` would write it, or why it would not.
  llvm::Expected<EditorFix> fixOf(const std::string &File, const Finding &Chosen);
  /// What `--fix` would do with the fixes that lie wholly in one document.
  llvm::Expected<EditorFix> safeFixes(const std::string &File);

private:
  LintRequest emptyRequest() const;
  llvm::Expected<FixOutcome> fixInBuffers(const std::string &File, FixPolicy Policy,
                                          bool ReachesHeader);
  EditorFix editsOf(const FixOutcome &Outcome) const;
  Review digest(LintResult Result, const std::string &File, const Plan &How,
                const Overlay &Buffers) const;

  const ServerOptions &Options;
  Planner Plans;
  std::function<bool()> Attend;
  std::map<std::string, Document> Open;
  std::shared_ptr<LintMemo> Memo = makeLintMemo();
  uint64_t Revisions = 0;
};

} // namespace cutidy::server
