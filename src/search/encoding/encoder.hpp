#pragma once

#include "search/encoding/meaning.hpp"
#include "search/instance/instance.hpp"

namespace boolfit::search {

class Encoding;
class FunctionEncoder;
class TraceEncoder;
class EventEncoder;
class RestEncoder;

/// What each member of an Encoding knows of it. The functions are defined in encoding.hpp.
class Encoder {
 public:
  explicit inline Encoder(Encoding& encoding);
  /// A copy of an encoding calls this for each of its members.
  inline void belong_to(Encoding& encoding);

 protected:
  inline FunctionEncoder& functions() const;
  inline TraceEncoder& traces() const;
  inline EventEncoder& events() const;
  inline RestEncoder& rest() const;

  Encoding* encoding_;
  Solver* solver_;
  const Instance& instance_;
  const Space& space_;
  const Timeline& timeline_;
};

}  // namespace boolfit::search
