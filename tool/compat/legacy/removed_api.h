// Declarations of APIs that the toolkit has removed.

#pragma once
#pragma clang system_header
