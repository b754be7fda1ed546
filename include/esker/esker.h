// esker: a procedural world engine. This header brings in the whole core library; files are in <esker/io.h>.
//
// x is east, y is north, z is up and sea level is 0. Lengths are in metres and angles in degrees.
#ifndef ESKER_ESKER_H
#define ESKER_ESKER_H

#include <esker/base.h>
#include <esker/character.h>
#include <esker/chunk.h>
#include <esker/colliders.h>
#include <esker/dungeon.h>
#include <esker/edits.h>
#include <esker/features.h>
#include <esker/figures.h>
#include <esker/host.h>
#include <esker/loader.h>
#include <esker/lod.h>
#include <esker/map.h>
#include <esker/materials.h>
#include <esker/mesh.h>
#include <esker/models.h>
#include <esker/ops.h>
#include <esker/outline.h>
#include <esker/places.h>
#include <esker/recipe.h>
#include <esker/remote.h>
#include <esker/render.h>
#include <esker/sample.h>
#include <esker/scenery.h>
#include <esker/search.h>
#include <esker/space.h>
#include <esker/stats.h>
#include <esker/stream.h>
#include <esker/taste.h>
#include <esker/volume.h>
#include <esker/window.h>
#include <esker/world.h>

#endif
