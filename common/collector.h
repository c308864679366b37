/* What the collector does, as pure functions: its aggregators, its cycle and its encodings. */
#pragma once

#include "collector/aggregators.h"
#include "collector/log.h"
#include "collector/sql.h"
#include "collector/stores.h"
#include "collector/timing.h"
