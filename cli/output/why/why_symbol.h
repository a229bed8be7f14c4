// The answer of `why` for a symbol or an archive's member.
#pragma once

#include "analysis/why_subjects.h"
#include "output/views/page.h"

void bs_explain_symbol(struct bs_page *page, const struct bs_scope *scope,
                       const struct bs_why_subject *subject);
