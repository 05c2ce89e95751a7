// Writes an array as NumPy lays one out: nested brackets, aligned columns, and only the edges of
// a large one.
#pragma once

#include <kcc/detail/array/promotion.hpp>
#include <kcc/detail/array/shape.hpp>

#include <ostream>
#include <sstream>
#include <vector>

namespace kcc::detail::arrays {

template <class T> class formatter {
public:
  /// `values` are in row-major order. Numbers take the stream's flags and precision.
  formatter(std::ostream &out, std::span<const std::size_t> extents, const std::vector<T> &values)
      : out_(out), extents_(extents), values_(values) {
    item_.flags(out.flags() | std::ios::boolalpha);
    item_.precision(out.precision());
    item_.imbue(out.getloc());
  }

  void write() {
    width_ = static_cast<std::size_t>(out_.width(0));
    if (values_.empty()) {
      out_ << "[]";
      return;
    }
    append(0, 0); // Once to find the widest item.
    text_.clear();
    append(0, 0);
    out_ << text_;
  }

private:
  static constexpr std::size_t shown_whole = 1000, edge_items = 3;

  void append(std::size_t axis, std::size_t position) {
    if (axis == extents_.size())
      return append_item(values_[position]);
    const std::size_t extent = extents_[axis], inner_axes = extents_.size() - axis - 1;
    const std::string separator =
        inner_axes == 0 ? ", " : "," + std::string(inner_axes, '\n') + std::string(axis + 1, ' ');
    text_ += '[';
    for (std::size_t i = 0; i < extent; ++i) {
      if (i > 0)
        text_ += separator;
      if (values_.size() > shown_whole && extent > 2 * edge_items && i == edge_items) {
        text_ += "..." + separator;
        i = extent - edge_items;
      }
      append(axis + 1, position * extent + i);
    }
    text_ += ']';
  }

  void append_item(const T &value) {
    item_.str("");
    if constexpr (ordered_number<T> && !std::same_as<T, bool>)
      item_ << +static_cast<widened_t<T>>(value);
    else
      item_ << value;
    const std::string item = item_.str();
    width_ = largest(width_, item.size());
    text_ += std::string(width_ - item.size(), ' ') + item;
  }

  std::ostream &out_;
  std::span<const std::size_t> extents_;
  const std::vector<T> &values_;
  std::ostringstream item_;
  std::string text_;
  std::size_t width_ = 0;
};

} // namespace kcc::detail::arrays
