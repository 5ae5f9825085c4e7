// A command at work. It has a thread of its own, which never touches the interpreter. So Python is free to
// run other threads and signal handlers while it waits, and to end.

#include <sys/eventfd.h>
#include <unistd.h>

#include <clocale>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

#include "bindings.hpp"
#include "cli/host.hpp"

namespace boolfit::python {
namespace {

/// Shared by the thread and the Python object, since either may go first.
struct Work {
  Work() : finished_event(eventfd(0, EFD_CLOEXEC)) {
    if (finished_event < 0)
      throw std::system_error(errno, std::generic_category(), "cannot start the command");
    host.progress = [this](const workflow::Progress& progress) {
      const std::lock_guard lock(mutex);
      unseen_progress = progress;
    };
  }
  ~Work() { close(finished_event); }

  void run() {
    // The host program may have chosen decimal commas.
    static const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
    uselocale(plain);
    try {
      cli::run_hosted(host);
    } catch (...) {
      failure = std::current_exception();
    }
    finished = true;
    eventfd_write(finished_event, 1);
  }

  cli::Host host;
  std::exception_ptr failure;
  std::atomic<bool> finished = false;
  const int finished_event;
  std::mutex mutex;
  std::optional<workflow::Progress> unseen_progress;
};

class Call {
 public:
  Call(std::string command, decltype(cli::Host::arguments) arguments, std::vector<std::string> command_line,
       MemoryFiles::Contents files) {
    cli::Host& host = work_->host;
    host.command = std::move(command);
    host.arguments = std::move(arguments);
    host.command_line = std::move(command_line);
    host.files = std::move(files);
    std::thread(&Work::run, work_).detach();
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() { cancel(); }

  void cancel() { work_->host.cancel = true; }
  int finished_event() const { return work_->finished_event; }

  std::optional<workflow::Progress> take_progress() {
    const std::lock_guard lock(work_->mutex);
    return std::exchange(work_->unseen_progress, std::nullopt);
  }

  cli::Host& outcome() {
    if (!work_->finished) throw std::logic_error("the command has not finished");
    if (work_->failure) std::rethrow_exception(work_->failure);
    return work_->host;
  }

 private:
  std::shared_ptr<Work> work_ = std::make_shared<Work>();
};

}  // namespace

void bind_call(nb::module_& module) {
  using cli::Host, workflow::Progress;
  nb::class_<Progress>(module, "Progress", "How far a command has come. str() gives a line for people.")
      .def_ro("phase", &Progress::phase, "What it is doing.")
      .def_ro("best", &Progress::best, "In a search, the least score found.")
      .def_ro("bound", &Progress::bound, "In a search, no network scores less.")
      .def_ro("done", &Progress::done, "Networks found, or steps done.")
      .def_ro("total", &Progress::total, "The steps in all, if known.")
      .def("__str__", &workflow::describe);
  nb::class_<Host>(module, "Outcome")
      .def_ro("summary", &Host::summary)
      .def_ro("record", &Host::record)
      .def_ro("warnings", &Host::warnings)
      .def_ro("parts", &Host::parts)
      .def_ro("stopped", &Host::stopped)
      .def("file", [](const Host& host, const std::string& name) { return host.files.at(name); })
      .def("take_networks", [](Host& host) { return std::exchange(host.family, std::nullopt); });
  nb::class_<Call>(module, "Call")
      .def(
          nb::init<std::string, decltype(Host::arguments), std::vector<std::string>, MemoryFiles::Contents>())
      .def("fileno", &Call::finished_event, "It becomes readable when the command has finished.")
      .def("cancel", &Call::cancel)
      .def("take_progress", &Call::take_progress, "The latest, if there is news.")
      .def("outcome", &Call::outcome, nb::rv_policy::reference_internal, "Raises what the command did.");
}

}  // namespace boolfit::python
