// The compiled half of fuse. It sees flat lists of arrays, which _fuse.py picks out and puts back.
#include "cisoid/fuse.hpp"

#include "binding/binding.hpp"
#include "binding/gil.hpp"
#include "cisoid/embedding.hpp"

namespace cisoid::python {
namespace {

using Arrays = std::vector<Array>;

// A Python function from a list of Arrays to a list of Arrays, to be called without the GIL. Its
// results are brought to `home`, if there is one.
auto fused(nb::handle body, std::optional<Device> home = std::nullopt) {
  return fuse([body, home](const Arrays& traced) {
    const WithGil locked;
    const Tracing tracing;
    nb::list arguments;
    for (const Array& x : traced) arguments.append(x);
    PyObject* const returned =
        call_or_sleep(PyObject_CallFunctionObjArgs, body.ptr(), arguments.ptr(), nullptr);
    if (returned == nullptr) throw nb::python_error();
    Arrays results;
    for (const nb::handle result : nb::steal(returned)) {
      const auto x = nb::cast<Array>(result);
      results.push_back(home ? x.to(*home) : x);
    }
    return results;
  });
}

nb::object run_fused(nb::handle body, const nb::list& arguments, nb::handle outputs) {
  // Only the outermost call has values to give to NumPy.
  const bool may_give_numpy = !arguments.empty() && !Tracing::is_active();
  PyObject* const objects[] = {arguments.ptr(), outputs.ptr()};
  Call call("fuse", objects, may_give_numpy ? Returns::like_arguments : Returns::arrays);
  std::optional<detail::HostDataScope> on_host_data;
  if (call.returns_numpy()) on_host_data.emplace();
  const auto inputs = parse<Arrays>(call, {arguments, "an argument"});
  Out out;
  if (!outputs.is_none()) {
    for (const nb::handle output : outputs) out.arrays.push_back(call.output({output, "out"}));
  }
  Arrays results;
  {
    const WithoutGil unlocked;
    // A captured Array may have drawn a result to its own device.
    const auto home = on_host_data ? std::optional(call.device()) : std::nullopt;
    results = outputs.is_none() ? fused(body)(inputs) : fused(body, home)(inputs, out);
  }
  return to_python(call, results);
}

nb::object explain_fused(nb::handle body, const nb::list& arguments) {
  Call call("explain", items_of(arguments),
            arguments.empty() ? Returns::arrays : Returns::like_arguments);
  std::optional<detail::HostDataScope> on_host_data;
  if (call.returns_numpy()) on_host_data.emplace();
  const auto inputs = parse<Arrays>(call, {arguments, "an argument"});
  std::string text;
  {
    const WithoutGil unlocked;
    text = fused(body).explain(inputs);
  }
  return to_python(call, text);
}

// The call, as a Python function that gives the list of its results.
nb::object prepare_fused(nb::handle body, const nb::list& arguments) {
  Call call("prepare", items_of(arguments), Returns::arrays);
  const auto inputs = parse<Arrays>(call, {arguments, "an argument"});
  std::shared_ptr<Prepared<Arrays>> prepared;
  {
    const WithoutGil unlocked;
    prepared = std::make_shared<Prepared<Arrays>>(fused(body).prepare(inputs));
  }
  return nb::cpp_function([prepared] {
    const Arrays* results = nullptr;
    {
      const WithoutGil unlocked;
      results = &(*prepared)();
    }
    nb::list arrays;
    for (const Array& x : *results) arrays.append(x);
    return arrays;
  });
}

}  // namespace

CISOID_BIND() {
  module.def("run_fused", run_fused, nb::arg(), nb::arg(), nb::arg().none());
  module.def("explain_fused", explain_fused);
  module.def("prepare_fused", prepare_fused);
}

}  // namespace cisoid::python
