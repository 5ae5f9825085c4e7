#include "report/layout.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <iomanip>
#include <memory>
#include <numeric>
#include <sstream>

#include "boolfit/model/graph.hpp"
#include "report/markup.hpp"

namespace boolfit {
namespace {

constexpr double inch = 72;

/// A separate process, because linking Graphviz would slow the start of every command.
std::string run_dot(const std::string& graph, const FitOptions& limits) {
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
  const File input(std::tmpfile(), std::fclose), output(std::tmpfile(), std::fclose);
  if (!input || !output || std::fputs(graph.c_str(), input.get()) < 0 || std::fseek(input.get(), 0, SEEK_SET))
    throw LayoutError("a temporary file could not be written");

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(input.get()), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(output.get()), STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  std::string program = "dot", format = "-Tplain", quiet = "-q";
  const std::array<char*, 4> arguments{program.data(), format.data(), quiet.data(), nullptr};
  pid_t child = 0;
  const int error = posix_spawnp(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error) throw LayoutError("Graphviz's dot was not found; install the graphviz package");
  const rlimit memory{limits.max_memory, limits.max_memory};
  prlimit(child, RLIMIT_DATA, &memory, nullptr);
  const auto cancelled = [&] { return limits.cancel && *limits.cancel; };
  while (waitpid(child, nullptr, WNOHANG) == 0) {
    if (cancelled()) kill(child, SIGKILL);
    usleep(1000);
  }

  std::fseek(output.get(), 0, SEEK_END);
  std::string text(std::ftell(output.get()), '\0');
  std::fseek(output.get(), 0, SEEK_SET);
  text.resize(std::fread(text.data(), 1, text.size(), output.get()));
  // The exit status is lost if the host program reaps its children, so the last line is the sign of success.
  if (text.ends_with("stop\n")) return text;
  throw LayoutError(
      cancelled()
          ? "the run was stopped"
          : "Graphviz's dot failed; try a higher --max-memory, or `boolfit report` with a lower --max-edges");
}

using Successors = std::vector<std::vector<std::size_t>>;
constexpr std::size_t unreached = SIZE_MAX;

std::vector<std::size_t> distances(const Successors& successors, std::vector<std::size_t> queue) {
  std::vector<std::size_t> steps(successors.size(), unreached);
  for (const std::size_t box : queue) steps[box] = 0;
  for (std::size_t i = 0; i < queue.size(); ++i) {
    for (const std::size_t next : successors[queue[i]]) {
      if (steps[next] != unreached) continue;
      steps[next] = steps[queue[i]] + 1;
      queue.push_back(next);
    }
  }
  return steps;
}

/// Which arrows point upwards. Graphviz would break cycles anywhere; a reader expects the feedback, which
/// starts farthest from the sources, to be what runs back.
std::vector<bool> feedback_arrows(const std::vector<LayoutBox>& boxes,
                                  const std::vector<LayoutArrow>& arrows) {
  Successors all(boxes.size()), downward(boxes.size());
  for (const LayoutArrow& arrow : arrows) all[arrow.from].push_back(arrow.to);
  std::vector<std::size_t> sources, order(arrows.size());
  for (std::size_t box = 0; box < boxes.size(); ++box)
    if (boxes[box].source) sources.push_back(box);
  const std::vector<std::size_t> depths = distances(all, sources);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return depths[arrows[i].from]; });
  std::vector<bool> upward(arrows.size());
  for (const std::size_t i : order) {
    const std::size_t from = arrows[i].from, to = arrows[i].to;
    upward[i] = reachable(boxes.size(), {static_cast<Node>(to)}, [&](Node box, auto go) {
      for (const std::size_t next : downward[box]) go(static_cast<Node>(next));
    })[from];
    downward[upward[i] ? to : from].push_back(upward[i] ? from : to);
  }
  return upward;
}

std::string dot_source(const std::vector<LayoutBox>& boxes, const std::vector<LayoutArrow>& arrows,
                       const std::vector<bool>& upward) {
  std::string graph =
      fmt::format("digraph {{\ngraph [nodesep=0.22, ranksep={}", arrows.size() > 45 ? 0.5 : 0.35);
  // The default effort takes minutes on a thousand edges.
  if (arrows.size() > 250) graph += ", nslimit=1, nslimit1=1, mclimit=0.05, splines=line";
  put(graph, "]\nnode [label=\"\", fixedsize=true]\nedge [fontsize=10, arrowsize={}]\n", head_length / 10);
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    put(graph, "{} [shape=box, width={:.3f}, height={:.3f}]\n", i, boxes[i].width / inch,
        boxes[i].height / inch);
    const auto enters = [&](const LayoutArrow& arrow) { return arrow.to == i; };
    if (boxes[i].source && std::ranges::none_of(arrows, enters)) put(graph, "{{rank=min; {}}}\n", i);
  }
  // The output's edges come in another order, so each carries its position as its colour.
  for (std::size_t i = 0; i < arrows.size(); ++i) {
    const LayoutArrow& arrow = arrows[i];
    put(graph, "{} -> {} [color=\"#{:06x}\", weight={}, dir={}", upward[i] ? arrow.to : arrow.from,
        upward[i] ? arrow.from : arrow.to, i, arrow.weight, upward[i] ? "back" : "forward");
    if (!arrow.label.empty()) put(graph, ", label=\" {}\"", arrow.label);
    graph += "]\n";
  }
  return graph + "}\n";
}

}  // namespace

Point lay_out(std::vector<LayoutBox>& boxes, std::vector<LayoutArrow>& arrows, const FitOptions& limits) {
  const std::vector<bool> upward = feedback_arrows(boxes, arrows);
  std::istringstream lines(run_dot(dot_source(boxes, arrows, upward), limits));
  Point size;
  for (std::string line, word; std::getline(lines, line);) {
    std::istringstream fields(line);
    const auto point = [&] {
      Point read;
      fields >> read.x >> read.y;
      return Point{read.x * inch, (size.y - read.y) * inch};
    };
    std::size_t index = 0, count = 0;
    fields >> word;
    if (word == "graph") fields >> word >> size.x >> size.y;
    if (word == "node" && fields >> index) boxes.at(index).centre = point();
    if (word == "edge" && fields >> index >> index >> count) {
      index = std::stoul(line.substr(line.rfind('#') + 1), nullptr, 16);
      LayoutArrow& arrow = arrows.at(index);
      while (count--) arrow.curve.push_back(point());
      if (upward[index]) std::ranges::reverse(arrow.curve);
      if (!arrow.label.empty() && fields >> std::quoted(word)) arrow.label_centre = point();
    }
  }
  return {size.x * inch, size.y * inch};
}

}  // namespace boolfit
