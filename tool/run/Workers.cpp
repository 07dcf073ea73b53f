#include "tool/run/Workers.h"
#include "tool/core/Heap.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/thread.h"
#include <chrono>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <list>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace std::chrono;

namespace cutidy {
namespace {

constexpr milliseconds Tick(20);

[[noreturn]] void becomeWorker(pid_t Parent, int Pipe, function_ref<std::string()> Work) {
  // Ctrl-C is the parent's to handle, and however the parent ends, its workers end with it.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != Parent)
    _exit(1);
  for (int Signal = 1; Signal < NSIG; ++Signal)
    std::signal(Signal, Signal == SIGINT || Signal == SIGXFSZ ? SIG_IGN : SIG_DFL);
  const rlimit NoCoreFile = {0, 0};
  setrlimit(RLIMIT_CORE, &NoCoreFile);

  // The parent's standard streams may be a report or an editor's connection, and another thread's
  // pipe would not reach its end while this process held it open.
  constexpr int Result = 3;
  dup2(Pipe, Result);
  closefrom(Result + 1);
  int Nowhere = open("/dev/null", O_RDWR);
  dup2(Nowhere, STDIN_FILENO);
  dup2(Nowhere, STDOUT_FILENO);

  reserveHeap();
  // Clang recurses deeply, and the calling thread's stack may be small.
  constexpr unsigned StackBytes = 64 << 20;
  llvm::thread(std::optional<unsigned>(StackBytes), [&] {
    raw_fd_ostream Out(Result, /*shouldClose=*/false, /*unbuffered=*/true);
    Out << Work();
    _exit(Out.has_error() ? 1 : 0);
  }).join();
  _exit(1);
}

class Worker {
public:
  Worker(size_t Task, pid_t Process, int Pipe) : Task(Task), Pipe(Pipe), Process(Process) {}
  Worker(const Worker &) = delete;
  ~Worker() {
    if (Process != 0) {
      kill(Process, SIGKILL);
      reap();
    }
    close(Pipe);
  }

  /// False once the worker has no more to say.
  bool receive() {
    char Bytes[1 << 16];
    ssize_t Count = sys::RetryAfterSignal(-1, ::read, Pipe, &Bytes[0], sizeof(Bytes));
    if (Count > 0)
      Output.append(Bytes, Count);
    return Count > 0;
  }

  Expected<std::string> finish() {
    int Status = reap();
    if (WIFSIGNALED(Status) && WTERMSIG(Status) == SIGKILL)
      return createStringError("its worker was killed, perhaps for lack of memory");
    if (WIFSIGNALED(Status))
      return make_error<WorkerCrash>(strsignal(WTERMSIG(Status)));
    if (WEXITSTATUS(Status) != 0)
      return make_error<WorkerCrash>("exit status " + Twine(WEXITSTATUS(Status)));
    return std::move(Output);
  }

  Error enforce(const WorkerOptions &Limits, steady_clock::duration Passed) {
    Age += Passed;
    if (Limits.TimeLimitSeconds && Age > seconds(Limits.TimeLimitSeconds))
      return createStringError("it passed the time limit of " + Twine(Limits.TimeLimitSeconds) +
                               " s");
    if (Limits.MemoryLimitMiB && residentBytes() >> 20 >= Limits.MemoryLimitMiB)
      return createStringError("it passed the memory limit of " + Twine(Limits.MemoryLimitMiB) +
                               " MiB");
    return Error::success();
  }

  const size_t Task;
  const int Pipe;

private:
  int reap() {
    int Status = 0;
    sys::RetryAfterSignal(-1, ::waitpid, std::exchange(Process, 0), &Status, 0);
    return Status;
  }

  uint64_t residentBytes() const {
    uint64_t Mapped = 0, Resident = 0;
    std::ifstream("/proc/" + std::to_string(Process) + "/statm") >> Mapped >> Resident;
    return Resident * sys::Process::getPageSizeEstimate();
  }

  pid_t Process;
  std::string Output;
  steady_clock::duration Age{};
};

Error start(std::list<Worker> &Running, size_t Task, function_ref<std::string(size_t)> Work) {
  auto Failure = [] { return createStringError("no worker could start: " + sys::StrError()); };
  int Ends[2];
  if (pipe2(Ends, O_CLOEXEC) != 0)
    return Failure();
  pid_t Parent = getpid(), Child = fork();
  if (Child == 0)
    becomeWorker(Parent, Ends[1], [&] { return Work(Task); });
  Error Outcome = Child < 0 ? Failure() : Error::success();
  close(Ends[1]);
  if (Child < 0)
    close(Ends[0]);
  else
    Running.emplace_back(Task, Child, Ends[0]);
  return Outcome;
}

/// Neighbouring files tend to need the same headers, and would precompile them side by side. So
/// each worker's successor takes the next task of its own stretch of the list.
class TaskOrder {
public:
  TaskOrder(size_t Count, size_t Jobs) : Taken(Count) {
    for (size_t Job = Jobs; Job--;)
      Wanted.push_back(Job * Count / Jobs);
  }

  bool isDone() const { return Taken.all(); }
  size_t next() const {
    const int After = Wanted.empty() ? -1 : Taken.find_first_unset_in(Wanted.back(), Taken.size());
    return After < 0 ? Taken.find_first_unset() : After;
  }
  void take(size_t Task) {
    Taken.set(Task);
    if (!Wanted.empty())
      Wanted.pop_back();
  }
  void noteEnd(size_t Task) { Wanted.push_back(Task); }

private:
  BitVector Taken;
  std::vector<size_t> Wanted; ///< For each free place, where to look first.
};

} // namespace

Error runInWorkers(size_t Count, const WorkerOptions &Options,
                   function_ref<std::string(size_t)> Work,
                   function_ref<void(size_t, Expected<std::string>)> Done) {
  const size_t Jobs = Options.Jobs ? Options.Jobs : hardware_concurrency().compute_thread_count();
  std::list<Worker> Running;
  steady_clock::time_point LastLook = steady_clock::now();
  for (TaskOrder Order(Count, std::min(Jobs, Count)); !Order.isDone() || !Running.empty();) {
    if (Options.Cancelled && Options.Cancelled())
      return createStringError(std::errc::operation_canceled, "cancelled");
    while (!Order.isDone() && Running.size() < Jobs) {
      const size_t Next = Order.next();
      Error Refusal = start(Running, Next, Work);
      if (Refusal && !Running.empty()) {
        consumeError(std::move(Refusal)); // There may be room once another worker has ended.
        break;
      }
      if (Refusal)
        Done(Next, std::move(Refusal));
      Order.take(Next);
    }

    std::vector<pollfd> Pipes;
    for (const Worker &Each : Running)
      Pipes.push_back({Each.Pipe, POLLIN, 0});
    poll(Pipes.data(), Pipes.size(), Tick.count());

    // A long gap means that the run was suspended, which is not the workers' time.
    steady_clock::time_point Now = steady_clock::now();
    auto Passed = std::min<steady_clock::duration>(Now - std::exchange(LastLook, Now), seconds(1));
    auto It = Running.begin();
    for (const pollfd &Pipe : Pipes) {
      auto Current = It++;
      if (Pipe.revents && !Current->receive())
        Done(Current->Task, Current->finish());
      else if (Error Exceeded = Current->enforce(Options, Passed))
        Done(Current->Task, std::move(Exceeded));
      else
        continue;
      Order.noteEnd(Current->Task);
      Running.erase(Current);
    }
  }
  return Error::success();
}

} // namespace cutidy
