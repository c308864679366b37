/*
 * The one header that a tool includes. Each part has a header here and a folder of the same
 * name, and uses only the parts above it. `make lint` holds them to this order.
 */
#pragma once

/* clang-format off */
#include "base.h"
#include "collector.h"
#include "record.h"
#include "files.h"
#include "process.h"
#include "zk.h"
#include "settings.h"
#include "output.h"
#include "health.h"
#include "input.h"
#include "lookup.h"
#include "write.h"
#include "mend.h"
#include "tool.h"
/* clang-format on */
