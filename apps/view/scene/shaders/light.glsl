// How light reaches a surface and then the eye: shadows, sky, water and haze. The colours are <esker/materials.h>'s.
#if !VERTEX && !CASTING && !BAKING

uniform sampler2D sky;   // By the bearing from the sun, and the root of the height.
uniform sampler2DArrayShadow shadows;
uniform float wire;      // 1 while the edges of triangles are drawn.

out vec4 pixel;

const float CLOUD_HEIGHT = 2600.0, CLOUD_TILE = 32768.0;

vec3 sky_color(vec3 ray) {
    float facing = dot(ray.xy, sun.xy) * inversesqrt(dot(ray.xy, ray.xy) * dot(sun.xy, sun.xy) + 1e-12);
    return textureLod(sky, sqrt(max(vec2(0.5 - 0.5 * facing, ray.z), 0.0)) * (63.0 / 64.0) + 0.5 / 64.0, 0.0).rgb;
}

// The grain, from -1 to 1, of a tile whose side divides 256 m.
vec3 near_grain(vec2 at, float side) {
    return texture(grain, (at + near_phase) / side).rgb * 2.0 - 1.0;
}

vec2 cloud_place(vec2 at) {
    return (at + far_phase) / CLOUD_TILE;
}

// The grain of a cliff, which is laid on from the side: its value, and which way it tilts a normal.
vec4 cliff_grain(vec3 at, vec3 normal, float side) {
    vec3 place = vec3(at.xy + near_phase, 1.7 * (at.z + eye_height)) / side;
    vec3 east = texture(grain, place.yz).rgb * 2.0 - 1.0, north = texture(grain, place.xz).rgb * 2.0 - 1.0;
    float share = (normal.x * normal.x + 1e-6) / (dot(normal.xy, normal.xy) + 2e-6);
    return mix(vec4(north.r, -north.g, 0.0, -north.b), vec4(east.r, 0.0, -east.gb), share);
}

// The share of the sun's light that gets to a place.
float sunshine(vec3 at, vec3 normal) {
    float share = 1.0;
#if SHADOWS
    mat3 axes = mat3(sun_right, sun_up, -sun);
    vec3 place = (at + vec3(0.0, 0.0, lift * length(at))) * axes;
    vec4 within = vec4(2.0, 2.0, 2.0, 0.0);
    for (int n = 3; n >= 0; n--) {
        vec3 scaled = (place - cascades[n].xyz) * cascades[n].w * vec3(1.0, 1.0, 0.5);
        float rim = max(max(abs(scaled.x), abs(scaled.y)), abs(scaled.z));
        within = rim < 0.98 && cascades[n].w > 0.0 ? vec4(scaled, n) : within;
    }
    vec3 lookup = 0.5 + 0.5 * within.xyz + shadow_texel * (normal * axes * vec3(1.6, 1.6, 0.8) - vec3(0.0, 0.0, 0.6));
#if FINE
    share = 0.0;
    for (int n = 0; n < 4; n++)
        share += 0.25 * texture(shadows, vec4(lookup.xy + shadow_texel * (vec2(n & 1, n >> 1) - 0.5), within.w, lookup.z));
#else
    share = texture(shadows, vec4(lookup.xy, within.w, lookup.z));
#endif
    share = mix(share, 1.0, smoothstep(0.85, 0.98, max(abs(within.x), abs(within.y))) * float(within.w > 2.5 || within.x > 1.0));
#endif
#if FINE
    vec2 overhead = at.xy + sun.xy / max(sun.z, 0.2) * (CLOUD_HEIGHT - at.z - eye_height);
    // From above, or far off, no clouds would be seen to cast them.
    float seen = falling(CLOUD_HEIGHT, 1.8 * CLOUD_HEIGHT, eye_height) * falling(4e3, 14e3, length(at));
    share *= 1.0 - 0.6 * seen * clouds * graininess * smoothstep(0.58, 0.72, textureLod(grain, cloud_place(overhead), 1.0).a);
#endif
    return share;
}

vec3 ambient(vec3 normal) {
    return mix(bounce, skylight, 0.5 + 0.5 * normal.z);
}

// An eye adapts to the shade that it stands in, so shade nearby is made twice as bright.
vec3 daylight(vec3 normal, float shine) {
    float lit = shine * max(dot(normal, sun), 0.0), nearness = falling(150.0, 1500.0, 1.0 / gl_FragCoord.w);
    return sunlight * lit + ambient(normal) * (1.0 + nearness * (1.0 - lit));
}

// The slopes of waves at a place on the water. Ripples ride the flow, in two layers that take turns to fade.
vec3 waves(vec2 at, vec2 flow) {
    vec3 swell = near_grain(at * vec2(1.0, 2.0) + time * vec2(0.5, 1.0), 256.0);
    float turn = fract(time * 0.5), other = fract(turn + 0.5);
    vec2 drift = 2.0 * (flow + vec2(0.2, 0.1));
    vec3 ripples = near_grain(at - drift * turn, 32.0);
#if FINE
    ripples = mix(ripples, near_grain(at - drift * other + 11.0, 32.0), abs(2.0 * turn - 1.0));
#else
    ripples *= 1.0 - abs(2.0 * turn - 1.0);
#endif
    return (0.55 * swell + 0.7 * ripples) * graininess;
}

// What is seen of water at `at`, over a bed of this colour that is `depth` below.
vec3 water_color(vec3 at, vec3 ray, vec2 slopes, vec3 bed, float depth, float freshness, float shine) {
    vec3 clear = exp2(-2.2 * depth * mix(sea_fading, fresh_fading, freshness));
    vec3 normal = normalize(vec3(-slopes * mix(0.36, 0.17, freshness), 1.0));
    vec3 body = mix(mix(sea_color, fresh_color, freshness), bed, clear) * daylight(normal, 0.25 + 0.75 * shine);

    // Waves too small to see still lean towards the eye, and spread the sun's image.
    float rough = mix(1.0, 0.55, freshness) * smoothstep(0.0, 1.0, sqrt(length(at) * pixel_angle * 0.5));
    vec3 leaning = normalize(normal - vec3(ray.xy, 0.0) * (0.02 + 0.1 * rough));
    float grazing = 1.0 - clamp(-dot(ray, leaning), 0.0, 1.0), squared = grazing * grazing;
    float mirror = 0.02 + 0.8 * squared * squared * grazing;
    vec3 mirrored = reflect(ray, leaning);
    mirrored.z = abs(mirrored.z);
    float spread = 0.0012 + 0.03 * rough, off = 1.0 - dot(normalize(sun - ray), normal);
    float glint = 0.22 * spread / ((spread + 3.0 * off) * (spread + 3.0 * off)) * exp2(-off * 20.0);
    return body * (1.0 - mirror) + mirror * (sky_color(mirrored) * mix(0.9, 0.72, freshness) + sunlight * glint * shine);
}

// Writes a light as it comes to the screen, as esk_display_color does.
void show(vec3 light) {
    vec3 shown = light * (6.2 * light + 0.5) / (light * (6.2 * light + 1.7) + 0.06);
    pixel = vec4(shown + (pixel_chance() - 0.5) / 255.0, 1.0);
#if WRITES_DEPTH
    gl_FragDepth = gl_FragCoord.w * near;
#endif
}

// Changes what was shown of the ground for false colour, or for the edges of its triangles.
void show_inspected(vec3 false_color, vec3 normal) {
    pixel.rgb = mix(pixel.rgb, false_color * (0.62 + 0.5 * max(dot(normal, sun), 0.0)), flatness) * (1.0 - 0.6 * wire);
}

// What comes to the eye of the light that leaves a place.
vec3 through_air(vec3 light, vec3 at) {
    float away = length(at), climb = at.z * per_haze_height, base = max(eye_height, 0.0) * per_haze_height;
    climb = max(abs(climb) < 0.01 ? 0.01 : climb, -base - 0.01);
    float thickness = (exp2(-base) - exp2(-base - climb)) / (0.6931 * climb);
    float fade = smoothstep(0.7, 1.0, length(at.xy) * per_reach);
    vec3 clear = exp2(-haze * away * thickness) * (1.0 - fade);
    vec3 seen = mix(sky_color(vec3(at.xy, at.z * fade) / away), light, clear);
    vec3 murk = mix(2.0 * sea_color * daylight(vec3(0.0, 0.0, 1.0), 1.0), light, exp2(-sea_fading * away));
    return mix(seen, murk, submerged);
}

#endif
