#include <esker/base.h>

const char *esk_version(void) {
    return ESK_VERSION;
}
