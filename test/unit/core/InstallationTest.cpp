#include "tool/core/Installation.h"
#include "llvm/Support/FileSystem.h"
#include <gtest/gtest.h>

TEST(Installation, HoldsClangsOwnHeaders) {
  EXPECT_TRUE(llvm::sys::fs::exists(cutidy::clangResourceDir() + "/include/stddef.h"));
}
