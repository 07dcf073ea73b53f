#include "tool/cache/DiskCache.h"
#include "test/unit/core/ScratchFolder.h"
#include <sys/time.h>

namespace cutidy {
namespace {

TEST(DiskCacheTest, TrimDropsWhatHasGoneLongestUnused) {
  ScratchFolder Folder;
  DiskCache Cache(Folder.root(), 2500);
  time_t Written = 1000;
  for (const std::string Name : {"used", "old", "new"}) {
    ASSERT_TRUE(Cache.put({"group", Name}, std::string(1000, 'x')));
    Written += 1000;
    const timeval Times[] = {{Written, 0}, {Written, 0}};
    ASSERT_EQ(utimes(Folder.path("group/" + Name + ".entry").c_str(), Times), 0);
  }
  EXPECT_TRUE(Cache.get({"group", "used"}));
  Cache.trim();
  EXPECT_EQ(Cache.names("group"), (std::vector<std::string>{"new", "used"}));
}

TEST(DiskCacheTest, UnpackRefusesOtherBytes) {
  std::string Packed = pack(std::string(1000, 'x'));
  EXPECT_EQ(unpack(Packed), std::string(1000, 'x'));
  EXPECT_EQ(unpack(Packed.substr(0, Packed.size() - 2)), "");
  EXPECT_EQ(unpack(""), "");
}

} // namespace
} // namespace cutidy
