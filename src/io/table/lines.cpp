#include "io/table/lines.hpp"

#include <algorithm>

namespace cisoid::io::table {
namespace {

constexpr std::size_t max_line_bytes = 1 << 22;
constexpr std::size_t step_bytes = 1 << 16;

bool is_blank(char c) { return c == ' ' || c == '\t'; }
bool may_precede_cell(char c) { return is_blank(c) || c == ',' || c == ';'; }

// Where the quote that opens the text is closed. Two quotes together stand for one.
std::size_t closing_quote(std::string_view text) {
  std::size_t at = text.find('"', 1);
  while (at != text.npos && text.substr(at + 1).starts_with('"')) at = text.find('"', at + 2);
  return at;
}

// The text's size if the line goes on, or npos if a quote is still open.
std::size_t find_end(std::string_view text) {
  std::size_t at = 0;
  for (; at < text.size() && text[at] != '\n' && text[at] != '\r'; ++at) {
    if (text[at] != '"' || (at > 0 && !may_precede_cell(text[at - 1]))) continue;
    const std::size_t length = closing_quote(text.substr(at));
    if (length == text.npos) return length;
    at += length;
  }
  return at;
}

}  // namespace

LineReader::LineReader(const InputFile& file) : file_(file) {
  if (file.peek(0, 3) == "\xef\xbb\xbf") next_.offset = 3;  // A byte-order mark.
}

void LineReader::go_to(Place place) {
  buffer_.clear();
  used_ = 0;
  next_ = place;
}

bool LineReader::read_more() {
  buffer_.erase(0, std::exchange(used_, 0));
  // Doubling keeps a long line from being searched many times.
  const std::string more =
      file_.peek(next_.offset + buffer_.size(), std::max(step_bytes, buffer_.size()));
  if (more.find('\0') != std::string::npos) {
    file_.fail("not UTF-8 text: it holds null bytes, as UTF-16 and binary files do");
  }
  buffer_ += more;
  return !more.empty();
}

bool LineReader::advance() {
  for (bool may_go_on = true;; may_go_on = read_more()) {
    const std::string_view rest = std::string_view(buffer_).substr(used_);
    const std::size_t end = find_end(rest);
    if (end == rest.npos && may_go_on && rest.size() <= max_line_bytes) continue;
    if (end == rest.npos) fail_at(file_, next_.line, "a quote is opened and not closed");
    if (end > max_line_bytes) fail_at(file_, next_.line, "it is longer than the limit of 4 MiB");
    if (may_go_on && end + 1 >= rest.size()) continue;  // An LF may yet follow a CR.
    if (rest.empty()) return false;
    const std::size_t length =
        std::min(end + (rest.substr(end).starts_with("\r\n") ? 2 : 1), rest.size());
    text_ = rest.substr(0, end);
    place_ = next_;
    used_ += length;
    next_.offset += length;
    next_.line += 1 + std::ranges::count(text_, '\n');
    return true;
  }
}

std::string_view trim(std::string_view text, std::string_view blanks) {
  const auto is_trimmed = [&](char c) { return std::ranges::find(blanks, c) != blanks.end(); };
  while (!text.empty() && is_trimmed(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_trimmed(text.back())) text.remove_suffix(1);
  return text;
}

void split(std::string_view line, char separator, Cells& cells) {
  const auto is_separator = [=](char c) { return separator == ' ' ? is_blank(c) : c == separator; };
  cells.clear();
  for (std::size_t start = 0; start < line.size();) {
    if (is_blank(line[start]) && (separator != '\t' || line[start] == ' ')) {
      ++start;
      continue;
    }
    const std::string_view rest = line.substr(start);
    const std::size_t quote = rest[0] == '"' ? std::min(closing_quote(rest), rest.size()) : 0;
    const std::size_t length =
        std::find_if(rest.begin() + quote, rest.end(), is_separator) - rest.begin();
    const std::string_view cell = trim(rest.substr(0, length));
    const std::size_t close = rest[0] == '\'' ? cell.find('\'', 2) : quote;
    cells.push_back(close > 0 && close == cell.size() - 1 ? trim(cell.substr(1, close - 1)) : cell);
    start += length + 1;
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

}  // namespace cisoid::io::table
