/* One batch of reads from one Helix cluster, which all the records that came together share. */
#pragma once

#include "zk.h"

/* Adds the record's question to a survey that is not yet sent. */
NEVER_NULL struct survey *survey_join(const struct record *record, bool watch);
void survey_leave(struct survey *survey);
void surveys_send(void);
/* Sends a watching survey again, if its answer may have changed. */
void survey_refresh(struct survey *survey);
/* Counts the answers that have come; 0 while one is awaited. */
unsigned survey_round(const struct survey *survey);
void survey_answer(struct survey *survey, struct record *record);
