// A temporary project for a test.

#pragma once

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include <gtest/gtest.h>

namespace cutidy::commands_test {

class Scratch {
public:
  Scratch() {
    llvm::SmallString<128> Made, Real;
    EXPECT_FALSE(llvm::sys::fs::createUniqueDirectory("cutidy-commands", Made));
    EXPECT_FALSE(llvm::sys::fs::real_path(Made, Real));
    Root = Real.str();
    // Searches for headers and databases stop at the top of a checkout.
    write(".git", "");
  }
  Scratch(const Scratch &) = delete;
  ~Scratch() { EXPECT_FALSE(llvm::sys::fs::remove_directories(Root)); }

  const std::string &root() const { return Root; }
  std::string path(const std::string &Name) const { return Root + "/" + Name; }

  std::string write(const std::string &Name, llvm::StringRef Text) const {
    std::string Path = path(Name);
    EXPECT_FALSE(llvm::sys::fs::create_directories(llvm::sys::path::parent_path(Path)));
    std::error_code Failure;
    llvm::raw_fd_ostream(Path, Failure) << Text;
    EXPECT_FALSE(Failure);
    return Path;
  }

private:
  std::string Root;
};

} // namespace cutidy::commands_test
