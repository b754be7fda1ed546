// Writes the recipe fuzzer's starting points from what the library knows: the presets and the ops' examples as a
// corpus, and every op, parameter, keyword and output as a dictionary.

#include <esker/esker.h>

#include <stdio.h>
#include <stdlib.h>

static FILE *create(const char *path) {
    FILE *file = fopen(path, "w");
    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    return file;
}

static void write_seed(const char *folder, const char *name, const char *text) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.esk", folder, name);
    FILE *file = create(path);
    fputs(text, file);
    fclose(file);
}

static void write_words(FILE *dictionary, const esk_op_info *op) {
    fprintf(dictionary, "\"%s(\"\n", op->name);
    const esk_op_parameter *parameter;
    for (size_t i = 0; (parameter = esk_op_parameter_at(op, i)); i++) {
        fprintf(dictionary, "\", %s: \"\n", parameter->name);
        for (const char *const *keyword = parameter->keywords; keyword && *keyword; keyword++)
            fprintf(dictionary, "\", %s: %s\"\n", parameter->name, *keyword);
    }
    const esk_op_output *output;
    for (size_t i = 0; (output = esk_op_output_at(op, i)) && output->name; i++)
        fprintf(dictionary, "\".%s\"\n", output->name);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: fuzz-seeds CORPUS_FOLDER DICTIONARY\n", stderr);
        return 2;
    }
    for (size_t i = 0; esk_preset_at(i); i++)
        write_seed(argv[1], esk_preset_at(i)->name, esk_preset_at(i)->text);
    write_seed(argv[1], "two-files", "a = use(\"a.esk\", peak: 2)\nheight = a.height\fpeak = 1\nheight = peak * x\n");

    FILE *dictionary = create(argv[2]);
    for (size_t i = 0; esk_op_at(i); i++) {
        write_seed(argv[1], esk_op_at(i)->name, esk_op_at(i)->example);
        write_words(dictionary, esk_op_at(i));
    }
    return fclose(dictionary) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
