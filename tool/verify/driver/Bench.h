// What the verdict logic can ask for: build a version, run a test on it.

#pragma once

#include "Plan.h"
#include "Process.h"

namespace cutidy::verify {

/// Two versions stand built at a time, so the reference can be run again whenever a difference
/// might be noise.
enum class Side { Reference, Candidate };

struct BuildOutcome {
  bool Succeeded = false;
  std::string Error; ///< The first line that names one.
  FixSet Suspects;   ///< The fixes in files that the errors name.
  FixSet Unprobed;
};

/// Stands for the contents of a named output file that a run did not write.
inline constexpr const char *MissingFile = "(no such file)";

struct RunOutcome {
  Ending End;
  /// Standard output, then each named output file.
  std::vector<std::string> Outputs;
  FixSet Reached;
  /// What the program printed that names a fix's file and line, by fix.
  std::map<unsigned, std::string> Reports;
  std::string LastWords; ///< The runtime's failure message, or else the last line of errors.
};

struct SanitizerOutcome {
  enum Kind { NotRun, Inconclusive, Clean, Errors };
  Kind Found = NotRun;
  std::string Detail;
};

class Bench {
public:
  virtual ~Bench() = default;

  /// Starts to build a version, with a probe for each of its fixes except `Unprobed`.
  virtual void startBuild(Side Where, const FixSet &Version, const FixSet &Unprobed) = 0;
  virtual BuildOutcome finishBuild(Side Where) = 0;

  /// These three use the version that was last built on that side.
  virtual std::vector<std::string> listTests(Side Where) = 0;
  virtual RunOutcome run(Side Where, size_t Test) = 0;
  virtual SanitizerOutcome sanitize(Side Where, size_t Test) = 0;

  virtual bool canSanitize() const = 0;
  /// Tells the user what is taking the time.
  virtual void announce(const std::string &Step) {}
};

} // namespace cutidy::verify
