// An op's description as a page, for a terminal or as Markdown.
#ifndef CLI_OP_PAGES_H
#define CLI_OP_PAGES_H

#include <esker/ops.h>

/// Whether the op at `index` is the first of its family.
bool begins_family(size_t index);

void print_op_page(const esk_op_info *op);

/// The reference to all ops.
void print_ops_markdown(void);

#endif
