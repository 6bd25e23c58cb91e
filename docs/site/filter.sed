# Rewrites a header as Doxygen reads it.

# The comment that opens it describes the file.
1i /// @file
0,/^#pragma once/ s|^//|///|

# Breathe would show private members.
/^ private:/,/^};/ { /^};/! d }

# Sphinx parses no designated initialiser, no lambda and no name in brackets.
/^ *\/\//! s/{\.[a-z_]* = /{/
s|^inline constexpr .* = \[\]|/** @hideinitializer */ &|
/^ *\/\//! s/(\(min\|max\))(/ \1(/

# Doxygen gives one label to overloads that differ only in their constraints, so these are left out.
/^class Scalar /,/^$/ {
  s|^ public:|& /** @cond */|
  s|^$|/** @endcond */|
}
