#include "image/tiff_pages.hpp"

#include <algorithm>
#include <cmath>
#include <regex>
#include <sstream>
#include <utility>

#include "failure.hpp"

namespace cisoid::cli {
namespace {

constexpr std::size_t max_planes = 1 << 16;

// ImageJ, tifffile and MetaMorph may put a whole stack behind one directory.
std::int64_t stated_planes(TIFF* tiff, const TiffPage& page) {
  constexpr std::uint32_t metamorph_planes_tag = 33629;  // It has an entry for each.
  std::uint32_t entries = 0;
  void* values = nullptr;
  if (TIFFGetField(tiff, metamorph_planes_tag, &entries, &values) != 0) return entries;

  const char* const text = field<const char*>(tiff, TIFFTAG_IMAGEDESCRIPTION);
  const std::string description(std::string_view(text == nullptr ? "" : text).substr(0, 1000));
  std::smatch match;
  if (std::regex_search(description, match, std::regex(R"(^ImageJ=[^]*\nimages=(\d{1,9}))"))) {
    return std::stoi(match[1]);
  }
  if (!std::regex_search(description, match,
                         std::regex(R"("shape": \[([^\]]*)\].*"truncated": true)"))) {
    return 1;
  }
  double planes =
      1.0 / page.rows / page.columns / field<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL);
  std::istringstream lengths(match[1]);
  for (double length = 0; lengths >> length; lengths.ignore()) planes *= length;
  return std::llround(std::min(planes, 1e9));
}

}  // namespace

std::vector<TiffPage> find_pages(TIFF* tiff) {
  std::vector<TiffPage> pages;
  std::vector<TiffPage> previews;
  std::vector<toff_t> children;
  const auto note_directory = [&] {
    const int kind = field<std::uint32_t>(tiff, TIFFTAG_SUBFILETYPE);
    const bool is_preview = (kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
    (is_preview ? previews : pages)
        .push_back({TIFFCurrentDirOffset(tiff), field<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH),
                    field<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH)});
    if (pages.size() + previews.size() + children.size() > max_planes)
      fail("there are more pages than the limit of {}", max_planes);
    return is_preview;
  };
  for (bool is_last = false; !is_last;) {
    std::uint16_t count = 0;
    toff_t* offsets = nullptr;
    // A thumbnail may keep its image in a child directory.
    if (note_directory() && TIFFGetField(tiff, TIFFTAG_SUBIFD, &count, &offsets) != 0) {
      children.insert(children.end(), offsets, offsets + count);
    }
    is_last = TIFFLastDirectory(tiff) != 0;
    if (!is_last && TIFFReadDirectory(tiff) == 0) return {};
  }
  for (const toff_t offset : children) {
    if (TIFFSetSubDirectory(tiff, offset) == 0) return {};
    note_directory();
  }

  // Some writers flag every page, and some do not flag a thumbnail or the levels of a pyramid.
  if (pages.empty()) pages = previews;
  const TiffPage largest = std::ranges::max(pages, {}, &TiffPage::columns);
  std::erase_if(pages, [&](const TiffPage& page) {
    return page.columns < largest.columns && 2 * page.rows <= largest.rows + 1 &&
           2 * page.columns <= largest.columns + 1;
  });
  for (const TiffPage& page : pages) {
    if (page.rows == largest.rows && page.columns == largest.columns) continue;
    fail("its pages differ in size, as {} x {} and {} x {}; save them apart", largest.rows,
         largest.columns, page.rows, page.columns);
  }
  if (pages.size() == 1 && TIFFSetSubDirectory(tiff, largest.offset) != 0) {
    pages[0].planes = std::max<std::int64_t>(stated_planes(tiff, largest), 1);
    const bool is_one_block =
        field<std::uint16_t>(tiff, TIFFTAG_COMPRESSION) == COMPRESSION_NONE &&
        TIFFIsTiled(tiff) == 0 &&
        (field<std::uint16_t>(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG ||
         field<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL) == 1);
    // Programs that save one plane of a stack often copy the stack's description with it.
    const toff_t end = TIFFGetStrileOffset(tiff, 0) + 2 * TIFFScanlineSize64(tiff) * largest.rows;
    if (!is_one_block || end > TIFFGetSizeProc(tiff)(TIFFClientdata(tiff))) pages[0].planes = 1;
    if (std::cmp_greater(pages[0].planes, max_planes))
      fail("there are more pages than the limit of {}", max_planes);
  }
  return pages;
}

}  // namespace cisoid::cli
