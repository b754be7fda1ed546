#include "commands.h"

#include <string.h>

#define WITH(option) [OPTION_##option] = true
#define COMMON_OPTIONS WITH(JSON), WITH(QUIET), WITH(HELP)
#define WORLD_OPTIONS COMMON_OPTIONS, WITH(EXPRESSION), WITH(SEED), WITH(SET), WITH(EDITS), WITH(THREADS), WITH(SIMD)
#define UNEDITED_OPTIONS \
    COMMON_OPTIONS, WITH(EXPRESSION), WITH(SEED), WITH(SET), WITH(THREADS), WITH(SIMD), WITH(DETAIL), WITH(STEP)
#define GOAL_OPTIONS WITH(GOAL), WITH(VARY), WITH(KEEP_SEED), WITH(BUDGET)
#define SAMPLING_OPTIONS WORLD_OPTIONS, WITH(LAYER), WITH(DETAIL), WITH(CACHE), WITH(CACHE_LIMIT)
#define WINDOW_OPTIONS SAMPLING_OPTIONS, WITH(SIZE), WITH(STEP), WITH(ORIGIN)
#define FILE_OPTIONS WINDOW_OPTIONS, WITH(OUTPUT), WITH(RANGE), WITH(INDEX), WITH(SHARD)

static const cli_command commands[] = {
    {
        .name = "bake",
        .usage = "WORLD -o [LAYER=]FILE...",
        .summary = "Write layers to files",
        .details =
            "The extension picks the format: .png (16-bit grey; RGB for a colour, a palette for a category), .r16 or "
            ".raw (16 bits); .tif, .exr, .asc, .npy, .f32 or .hfield (floats); .vox (voxels); .tmx or .tmj (a map for "
            "Tiled). Rows run from north to south, and FILE.json says what a file cannot. Features, such as rivers or "
            "trees, go to .geojson or .csv, in world metres. Unless told, the window is the whole extent, or a stretch "
            "of an endless world around the origin. With several seeds or values, and {seed} or {NAME} in each path, "
            "it bakes every combination; after an interruption, the same command goes on.",
        .examples = "esker bake island -o island.png\n"
                    "esker bake hills --for unreal --size 253 -o unreal\n"
                    "esker bake hills --size 65 --seed 1..2 --set relief=200m,600m -o 'all/{seed}_{relief}.npy'\n"
                    "esker bake island --size 513 -o height.npy -o water=water.npy\n"
                    "esker bake hills --origin -512,0 --step 2m --size 257 --range -200,800 -o west.png\n"
                    "esker bake hills --size 257 -o height:normal=normal.png -o biome:splat=splat.png\n"
                    "esker bake hills --size 257 --tiles 2 --shared-edge -o part.r16\n"
                    "esker bake hills --size 257 --crs EPSG:32633 --offset 500km,5200km -o hills.tif\n"
                    "esker bake -e 'perlin(wavelength: 20, dims: 3)' --size 64x64x32 --step 1 -o cloud.npy\n",
        .options = {FILE_OPTIONS, WITH(FOR), WITH(NO_FEATURES), WITH(ENCODING), WITH(SOUTH_FIRST), WITH(TILES),
                    WITH(SHARED_EDGE), WITH(CRS), WITH(OFFSET)},
        .takes_world = true,
        .run = run_bake,
    },
    {
        .name = "map",
        .usage = "WORLD -o FILE.png",
        .summary = "Draw a coloured, shaded map from above",
        .details =
            "The land takes its colour from the layer color, else from biome, else from its height, and is wet below "
            "water, else below 0. With --layer, any other layer is shown by itself. The points of towns are named. The "
            "styles are relief, the default; and atlas, which is pen and wash on parchment, as .png or .svg.",
        .examples = "esker map island -o island.png\n"
                    "esker map island --seed 12 --size 600 --contours 100m --scale-bar --legend -o twelve.png\n"
                    "esker map village --style atlas --title 'Heron Bay' -o bay.svg\n"
                    "esker map -e 'perlin(wavelength: 100, octaves: 6)' --size 800x600 -o noise.png\n",
        .options = {FILE_OPTIONS, WITH(STYLE), WITH(CONTOURS), WITH(SCALE_BAR), WITH(LEGEND), WITH(NO_LABELS),
                    WITH(TITLE), WITH(FONT)},
        .takes_world = true,
        .run = run_map,
    },
    {
        .name = "mesh",
        .usage = "WORLD -o [LAYER=]FILE...",
        .summary = "Write the ground, or a volume's surface, as triangles",
        .details = "The extension picks the format: .glb (with a texture, water, trees, roads and buildings), .obj, "
                   ".ply, or .stl (closed with a base, for printing). All are in world metres, and upright as their "
                   "readers expect. Windows that share a side, a step and an error join without a crack. A layer that "
                   "varies with z, such as solid, gives its surface in a box, water gives the water's, and buildings, "
                   "roads or trees give their models alone. --for blender makes -o a folder.",
        .examples = "esker mesh hills --size 257 --max-error 50cm -o hills.glb\n"
                    "esker mesh hills --size 257 --max-triangles 5000 -o print.stl\n"
                    "esker mesh city --size 201 --step 2 --models middle -o town.glb -o buildings=houses.obj\n"
                    "esker mesh -e '12 * perlin(wavelength: 30, dims: 3) - z' --size 65 --step 1 -o crags.obj\n",
        .options = {WINDOW_OPTIONS, WITH(OUTPUT), WITH(FOR), WITH(MAX_ERROR), WITH(MAX_TRIANGLES), WITH(METHOD),
                    WITH(COLORS), WITH(NO_WATER), WITH(NO_TREES), WITH(NO_ROADS), WITH(NO_BUILDINGS), WITH(MODELS),
                    WITH(BASE)},
        .takes_world = true,
        .run = run_mesh,
    },
    {
        .name = "render",
        .usage = "WORLD -o [KIND=]FILE...",
        .summary = "Draw a picture in perspective, with no GPU",
        .details = "A draft has the sun, shadows and haze. A final picture is path traced, with clouds, sky light and "
                   "water that mirrors. Unless told, it finds a view, and says which. A picture goes to .png, or as "
                   "linear light to .exr or .npy; the other kinds are depth, normal and class.",
        .examples = "esker render island --size 320x180 -o island.png\n"
                    "esker render dunes --size 160x90 --samples 4 --camera 0,0,+80,45,-5 --sun 300,12 -o dunes.png\n"
                    "esker render hills --size 240x160 --block 2km --look-at 0,0 -o block.png\n"
                    "esker render moon --size 160x90 --sky space -o moon.exr -o depth=depth.npy -o class=class.png\n",
        .options = {WORLD_OPTIONS, WITH(CACHE),   WITH(CACHE_LIMIT), WITH(OUTPUT),  WITH(SIZE),        WITH(STEP),
                    WITH(CAMERA),  WITH(QUALITY), WITH(SAMPLES),     WITH(LOOK_AT), WITH(FOV),         WITH(BLOCK),
                    WITH(SUN),     WITH(SKY),     WITH(CLOUDS),      WITH(HAZE),    WITH(CLAY),        WITH(EXPOSURE),
                    WITH(REACH),   WITH(BARE),    WITH(PATH),        WITH(FRAMES),  WITH(KEEP_PARTIAL)},
        .own_words =
            (const cli_own_words[]){{OPTION_OUTPUT, "[KIND=]FILE", "A picture to write. Repeat it for several."},
                                    {OPTION_SIZE, "N|WxH", "The picture's, in pixels; by default 1280x720."},
                                    {OPTION_STEP, "LEN", "Between the samples of the nearest ground."},
                                    {0}},
        .takes_world = true,
        .run = run_render,
    },
    {
        .name = "view",
        .usage = "WORLD|URL",
        .summary = "See a world, change its recipe and walk in it",
        .details = "Opens a window, in which ? lists the keys. A URL is that of an esker serve. A recipe file is read "
                   "again whenever it is saved. With --layer, that layer is shown in false colour; the brushes save to "
                   "--edits, which need not exist yet. It needs OpenGL 3.3 and a display; without one, xvfb-run serves "
                   "for screenshots.",
        .examples = "esker view island\n"
                    "esker view hills --camera 0,0,+150,45,-10 --window 960x540 --screenshot hills.png\n",
        .options = {WORLD_OPTIONS, WITH(LAYER), WITH(CACHE), WITH(CACHE_LIMIT), WITH(CAMERA), WITH(WINDOW),
                    WITH(SCREENSHOT), WITH(SHOW)},
        .takes_world = true,
        .opens_world_itself = true,
        .run = run_view,
    },
    {
        .name = "serve",
        .usage = "WORLD",
        .summary = "Serve a world's tiles, and a page that shows it in 3D",
        .details = "Tiles are made as they are asked for. /style.json is a style for MapLibre; /terrain-rgb.json, "
                   "/terrarium.json, /map.json, /features.json and /layers/NAME.json are TileJSON; and esker view "
                   "takes the address that is printed. A recipe file is read again whenever it is saved.",
        .examples = "esker serve island\n"
                    "esker serve kingdom --port 0 --tile-cache 1GB --log access.log\n",
        .options = {WORLD_OPTIONS, WITH(CACHE), WITH(CACHE_LIMIT), WITH(PORT), WITH(HOST), WITH(LOG), WITH(QUEUE),
                    WITH(TILE_CACHE)},
        .takes_world = true,
        .opens_world_itself = true,
        .run = run_serve,
    },
    {
        .name = "tiles",
        .usage = "WORLD -o DIR|FILE.mbtiles",
        .summary = "Write a web map's pyramid of tiles",
        .details =
            "World metres are those of Web Mercator, with 0,0 at 0N 0E. The kinds are terrain-rgb and terrarium, for "
            "heights; surface, which is terrain-rgb with the water level; map; and features, for vector tiles. After "
            "an interruption, the same command goes on. An output takes one kind of tile, of one world. Under mpirun, "
            "the ranks share the work. Shards may write to one folder, or each to its own output for esker merge. A "
            "folder gets a page, index.html, that shows them.",
        .examples = "esker tiles hills --zoom 8-10 -o heights.mbtiles\n"
                    "esker tiles hills --kind map --zoom 13 --bounds 0,0,4km,4km -o map\n"
                    "esker tiles hills --kind features --zoom 9-10 --shard 1/2 -o a.mbtiles\n"
                    "esker tiles hills --zoom 10 --estimate\n",
        .options = {WORLD_OPTIONS, WITH(LAYER), WITH(CACHE), WITH(CACHE_LIMIT), WITH(OUTPUT), WITH(RANGE), WITH(KIND),
                    WITH(ZOOM), WITH(BOUNDS), WITH(ESTIMATE), WITH(SHARD)},
        .own_words = (const cli_own_words[]){{OPTION_OUTPUT, "DIR|FILE.mbtiles", "Where the tiles go."},
                                             {OPTION_LAYER, "NAME",
                                              "Any name in the recipe. Without --kind, it is shown as a map, or as "
                                              "vector tiles."},
                                             {OPTION_RANGE, "LO,HI", "What the ends of a map's colours stand for."},
                                             {0}},
        .takes_world = true,
        .writes_no_layers = true,
        .run = run_tiles,
    },
    {
        .name = "merge",
        .usage = "PART... -o DIR|FILE.mbtiles",
        .summary = "Join the shards of a pyramid of tiles",
        .details = "Each part is a folder or an .mbtiles file that esker tiles wrote. Nothing is written unless they "
                   "are of one world and between them have every tile. With one part, it converts.",
        .examples = "for k in 1 2; do esker tiles hills --zoom 9-10 --shard $k/2 -o part$k.mbtiles; done\n"
                    "esker merge part1.mbtiles part2.mbtiles -o whole.mbtiles\n",
        .options = {COMMON_OPTIONS, WITH(OUTPUT)},
        .own_words = (const cli_own_words[]){{OPTION_OUTPUT, "DIR|FILE.mbtiles", "Where the tiles go."}, {0}},
        .most_operands = SIZE_MAX,
        .writes_no_layers = true,
        .run = run_merge,
    },
    {
        .name = "sample",
        .usage = "WORLD [X,Y[,Z]...]",
        .summary = "Print layers' values at points",
        .details =
            "Prints a line for each point, with a value for each layer and commas between: a number with enough digits "
            "to restore the float, a class's name, or #rrggbb. "
            "Without points it reads them from standard input, one a line, or as a table with columns named x and y.",
        .examples = "esker sample island 0,0 -1.5km,300\n"
                    "esker sample island --layer height,water,biome 0,0\n"
                    "printf 'x,y\\n0,0\\n250,-80\\n' | esker sample hills\n",
        .options = {SAMPLING_OPTIONS},
        .own_words =
            (const cli_own_words[]){
                {OPTION_LAYER, "LIST", "Any names in the recipe, with commas between; by default, height."}, {0}},
        .takes_world = true,
        .most_operands = SIZE_MAX,
        .run = run_sample,
    },
    {
        .name = "stats",
        .usage = "WORLD",
        .summary = "Measure heights, slopes, realism and playability",
        .details = "Realism is five figures of drainage and shape, each beside the range that real land has. They are "
                   "measured on the surface of ground and water, in the window's largest square without sea. "
                   "Playability is Olsen's four scores. Then come islands, lakes, summits, rivers, room to walk and "
                   "build, fairness and biomes. A window has at most 4097 by 4097 samples.",
        .examples = "esker stats island --size 513\n"
                    "esker stats hills --seed 5 --size 256 --step 16m --json\n",
        .options = {WINDOW_OPTIONS},
        .takes_world = true,
        .run = run_stats,
    },
    {
        .name = "compare",
        .usage = "[-o REPORT.html]",
        .summary = "Compare noise algorithms and settings, for speed and quality",
        .details = "Each combination of the lists is a case. Its area is made chunk by chunk, on one thread unless "
                   "told, and the cases take turns. The spread is the runs' standard deviation. The algorithms are "
                   "value, perlin, simplex, opensimplex, worley, wavelet, diamond_square and midpoint_displacement. "
                   "The report is one page with pictures, spectra and plots, and needs no other file.",
        .examples = "esker compare --algorithm perlin,simplex,wavelet --runs 10 -o report.html\n"
                    "esker compare --algorithm value,perlin --octaves 1,4,8 --chunk 16,64 --area 10 --csv > runs.csv\n",
        .options = {COMMON_OPTIONS, WITH(OUTPUT), WITH(SEED), WITH(THREADS), WITH(SIMD), WITH(ALGORITHM),
                    WITH(FREQUENCY), WITH(LACUNARITY), WITH(OCTAVES), WITH(PERSISTENCE), WITH(AREA), WITH(CHUNK),
                    WITH(RUNS), WITH(CSV)},
        .own_words = (const cli_own_words[]){{OPTION_OUTPUT, "FILE.html", "Where to write the report."},
                                             {OPTION_SEED, "N", "The seed of every noise."},
                                             {0}},
        .writes_no_layers = true,
        .run = run_compare,
    },
    {
        .name = "dungeon",
        .usage = "[-o FILE...]",
        .summary = "Dig rooms and tunnels, or caves",
        .details =
            "The styles are rooms, the default; partition, whose rooms fill the map; and caves. Every floor can be "
            "reached. The extension picks the format: .txt, .json, .png, .svg, or .tmx or .tmj (a map for Tiled). "
            "Without a file it prints the text: # is wall, . floor, + a door, < the entrance and > the exit.",
        .examples = "esker dungeon --size 60x20 --seed 3\n"
                    "esker dungeon --style caves --seed 7 -o caves.png -o caves.tmx\n"
                    "esker dungeon --rooms 12 --room-size 5,9 --loops 0 -o keep.json\n"
                    "esker dungeon --goal 'loops = 4..6' --goal 'max path_length' --vary loops=0..0.5 -o long.png\n",
        .options = {COMMON_OPTIONS, WITH(OUTPUT), WITH(SIZE), WITH(SEED), WITH(STYLE), WITH(ROOMS), WITH(ROOM_SIZE),
                    WITH(LOOPS), WITH(DOORS), WITH(OPENNESS), WITH(CELL_PIXELS), WITH(PLAY), WITH(SIGHT), GOAL_OPTIONS,
                    WITH(THREADS)},
        .own_words =
            (const cli_own_words[]){
                {OPTION_OUTPUT, "FILE", "A file to write. Repeat it for several."},
                {OPTION_SIZE, "N|WxH", "Cells a side, with the wall around the edge; by default 79x45."},
                {OPTION_SEED, "N", "Picks the dungeon; by default 0."},
                {OPTION_GOAL, "TEXT",
                 "Searches for one with such rooms, open_cells, doors, path_length, loops or dead_ends, as in 'loops "
                 ">= 3' or 'max path_length'."},
                {OPTION_VARY, "NAME=LO..HI",
                 "Lets the search change rooms, min_room, max_room, loops, doors, openness, width or height."},
                {0}},
        .writes_no_layers = true,
        .run = run_dungeon,
    },
    {
        .name = "search",
        .usage = "WORLD --goal TEXT... [-o FILE.esk]",
        .summary = "Find seeds and parameters that meet goals",
        .details =
            "A goal is about any figure of esker stats, such as land_pct, lakes, forest_pct or fairness(4); or about "
            "any layer or expression, as min(X), max(X), mean(X), deviation(X), pct(X), count(X) or length(X). "
            "Candidates are judged coarsely, and the best in full, in the window that stats would use. The result is "
            "the recipe with new numbers. If a goal is not met, the best is still written, and the exit status is 1.",
        .examples =
            "esker search island --size 129 --detail 125m --goal 'land_pct = 35..45' --goal 'max >= 1.2km' "
            "--vary radius=4km..8km --vary peak=1km..2km -o mine.esk\n"
            "esker search -e 'extent = 4km; height = 90 * perlin(wavelength: 1km, octaves: 5)' --size 65 --goal 'max "
            "islands' --diverse 4 -o isles.esk\n",
        .options = {UNEDITED_OPTIONS, WITH(SIZE), WITH(ORIGIN), WITH(CACHE_LIMIT), WITH(OUTPUT), GOAL_OPTIONS,
                    WITH(DIVERSE), WITH(LIKE), WITH(MODEL)},
        .own_words = (const cli_own_words[]){{OPTION_OUTPUT, "FILE",
                                              "The recipe to write, as .esk; or a contact sheet, as .png."},
                                             {OPTION_SEED, "N", "The first seed to try; by default, the recipe's."},
                                             {0}},
        .takes_world = true,
        .writes_no_layers = true,
        .run = run_search,
    },
    {
        .name = "learn",
        .usage = "WORLD TABLE.csv [-o MODEL.json]",
        .summary = "Fit a player's taste to their choices or ratings",
        .details =
            "The table has the columns seed,rating; or winner,loser; or a,b,choice. Each world is a seed of WORLD or a "
            "recipe file, and a column named after a parameter, such as peak or peak_a, gives its value. It says how "
            "well the model predicts rows that were held out, and what it values. esker search takes it as --model.",
        .examples = "esker new archipelago > isles.esk; printf 'seed,rating\\n1,4\\n2,1\\n3,5\\n4,2\\n5,2\\n6,3\\n' > "
                    "play.csv\n"
                    "esker learn isles.esk play.csv -o taste.json\n"
                    "esker search isles.esk --model taste.json --size 65 --detail 400m --budget 8 -o liked.esk\n",
        .options = {UNEDITED_OPTIONS, WITH(SIZE), WITH(ORIGIN), WITH(CACHE_LIMIT), WITH(OUTPUT)},
        .own_words = (const cli_own_words[]){{OPTION_OUTPUT, "FILE", "Where to save the model."},
                                             {OPTION_SEED, "N", "The seed of rows that give none."},
                                             {0}},
        .takes_world = true,
        .most_operands = 1,
        .writes_no_layers = true,
        .run = run_learn,
    },
    {
        .name = "find",
        .usage = "WORLD --where EXPR...",
        .summary = "Find the nearest place where a condition holds",
        .details = "Prints X,Y. A condition is written as in the recipe, and may use its names. If there is no such "
                   "place, the exit status is 1.",
        .examples =
            "esker find hills --where 'height > water and slope(height) < 5deg' --where 'distance(rivers, reach: 100m) "
            "< 60m'\n"
            "esker find -e '900 * perlin(wavelength: 5km)' --where 'height > 500m' --near 2km,-3km --within 50km\n",
        .options = {UNEDITED_OPTIONS, WITH(CACHE), WITH(CACHE_LIMIT), WITH(WHERE), WITH(NEAR), WITH(WITHIN)},
        .own_words =
            (const cli_own_words[]){
                {OPTION_STEP, "LEN", "Between the points that are tried; by default the erosion's cell, or 4m."}, {0}},
        .takes_world = true,
        .run = run_find,
    },
    {
        .name = "check",
        .usage = "WORLD",
        .summary = "Validate a recipe, and list its settings, parameters and layers",
        .details = "Worlds with the same fingerprint are the same world.",
        .examples = "esker check island\n"
                    "esker check island --seed 3 --set extent=8km --json\n",
        .options = {WORLD_OPTIONS},
        .takes_world = true,
        .run = run_check,
    },
    {
        .name = "ops",
        .usage = "[NAME]",
        .summary = "List the ops that recipes are made of, or explain one",
        .details = "An op's page gives its parameters, their defaults and ranges, and an example.",
        .examples = "esker ops\n"
                    "esker ops perlin\n",
        .options = {COMMON_OPTIONS, WITH(MARKDOWN)},
        .most_operands = 1,
        .run = run_ops,
    },
    {
        .name = "new",
        .usage = "[PRESET]",
        .summary = "List the presets, or print one to start from",
        .details = "A preset is a recipe that is built in. Its name serves as a WORLD.",
        .examples = "esker new\n"
                    "esker new island > mine.esk\n",
        .options = {COMMON_OPTIONS},
        .most_operands = 1,
        .run = run_new,
    },
    {
        .name = "help",
        .usage = "[COMMAND]",
        .summary = "Show a command's options and examples",
        .details = "With --json it lists the commands and options for other programs.",
        .examples = "esker help bake\n",
        .options = {COMMON_OPTIONS},
        .most_operands = 1,
        .run = run_help,
    },
};

const cli_command *command_at(size_t index) {
    return index < COUNT(commands) ? &commands[index] : NULL;
}

esk_status find_command(const char *name, const cli_command **command, esk_error *error) {
    const char *names[COUNT(commands)];
    for (size_t n = 0; n < COUNT(commands); n++) {
        names[n] = commands[n].name;
        if (strcmp(name, names[n]) == 0) {
            *command = &commands[n];
            return ESK_OK;
        }
    }
    return refuse_name(error, "command", name, names, COUNT(commands), "'esker --help' lists them");
}
