/*
 * The one header that a tool includes. Each part has a header here and a folder of the same
 * name, and uses only the parts above it.
 */
#pragma once

/* clang-format off */
#include "base.h"
#include "collector.h"
#include "record.h"
#include "files.h"
#include "settings.h"
#include "zk.h"
#include "output.h"
#include "steps.h"
/* clang-format on */
