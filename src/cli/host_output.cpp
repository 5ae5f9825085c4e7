#include "output.hpp"

namespace boolfit::cli {
namespace {

class HostOutput final : public Output {
 public:
  explicit HostOutput(Host& host) : host_(host) {}

  workflow::Monitor monitor(bool /*quiet*/) override {
    workflow::Monitor monitor;
    monitor.cancel = &host_.cancel;
    monitor.progress = host_.progress;
    return monitor;
  }

  void print(std::string_view text) override { host_.summary += text; }
  void note(std::string_view text) override { print(text); }
  void warn(const std::string& warning) override { host_.warnings.push_back(warning); }
  void record(bool /*asked*/, const std::function<std::string()>& text) override { host_.record = text(); }
  void take_family(NamedFamily&& family) override { host_.family = std::move(family); }
  void take_parts(const Parts& parts) override { host_.parts.insert_range(parts); }

 private:
  Host& host_;
};

}  // namespace

std::unique_ptr<Output> host_output(Host& host) { return std::make_unique<HostOutput>(host); }

}  // namespace boolfit::cli
