#include "engine/sensors/watch.h"

#include "engine/base/each.h"

#include "engine/base/clock.h"
#include "engine/base/text.h"
#include <glib/gi18n.h>
#include <math.h>

/* A slow sensor delays a test only so long: at its start, at its end, and after a cancel. */
#define BASELINE_PATIENCE_NS (2 * MS_SECOND)
#define LAST_PATIENCE_NS (2 * MS_SECOND)
#define SHORT_PATIENCE_NS (100 * MS_MILLISECOND)
#define WAIT_STEP_US (10 * G_TIME_SPAN_MILLISECOND)
#define MOST_SENTENCES 4

/* Each source has a thread, so that a slow one holds up no other. */
typedef struct {
    MsWatch *watch;
    const MsSensorSource *source;
    guint64 rounds_done; /* G_MAXUINT64 once it has ended */
    GAsyncQueue *deliveries;
} Reader;

typedef struct {
    MsSensorReading *reading;
    double seconds;
    gboolean repeats_time;
} Delivery;

/* Counted references, as a reader that hangs in a driver outlives the test. */
struct MsWatch {
    MsSensorScope scope;

    /* For the test's thread only. */
    MsWatchListener listener;
    MsSensorReading *so_far; /* the latest finding of each sensor */
    double next_seconds;

    /* Never held while a sensor is read. */
    GMutex mutex;
    GCond round_posted, round_done;
    guint64 round;
    double round_seconds;
    gboolean is_last_round;
    Reader readers[MS_N_SENSOR_SOURCES];
};

static void free_delivery(gpointer data)
{
    Delivery *delivery = data;

    ms_reading_free(delivery->reading);
    g_free(delivery);
}

static void clear_watch(gpointer data)
{
    MsWatch *self = data;

    g_array_unref(self->scope.cpus);
    g_clear_pointer(&self->scope.gpu, ms_record_free);
    ms_reading_free(self->so_far);
    for (guint i = 0; i < MS_N_SENSOR_SOURCES; i++)
        g_async_queue_unref(self->readers[i].deliveries);
    g_cond_clear(&self->round_posted);
    g_cond_clear(&self->round_done);
    g_mutex_clear(&self->mutex);
}

static void mark_done(Reader *reader, guint64 round)
{
    g_mutex_lock(&reader->watch->mutex);
    reader->rounds_done = round;
    g_cond_signal(&reader->watch->round_done);
    g_mutex_unlock(&reader->watch->mutex);
}

/* A reader that is too slow for a round skips to the latest. */
static void read_rounds(Reader *reader, gpointer state)
{
    MsWatch *watch = reader->watch;
    double last_seconds = -INFINITY;
    gboolean is_last = FALSE;
    guint64 round = 0;

    while (!is_last) {
        Delivery *delivery = g_new(Delivery, 1);

        g_mutex_lock(&watch->mutex);
        while (watch->round == round)
            g_cond_wait(&watch->round_posted, &watch->mutex);
        round = watch->round;
        is_last = watch->is_last_round;
        delivery->seconds = watch->round_seconds;
        g_mutex_unlock(&watch->mutex);

        delivery->repeats_time = delivery->seconds <= last_seconds;
        last_seconds = delivery->seconds;
        delivery->reading = ms_reading_new();
        reader->source->read(state, delivery->reading);
        g_async_queue_push(reader->deliveries, delivery);
        mark_done(reader, round);
    }
}

static gpointer run_reader(gpointer data)
{
    Reader *reader = data;
    MsWatch *watch = reader->watch;
    gboolean is_wanted = g_strcmp0(g_getenv("MEMSCOPE_IGNORE_SENSORS"), "1") != 0 &&
                         (watch->scope.gpu || !reader->source->is_of_gpu);
    gpointer state = is_wanted ? reader->source->open(&watch->scope) : NULL;

    if (state) {
        read_rounds(reader, state);
        reader->source->close(state);
    }
    mark_done(reader, G_MAXUINT64);
    g_atomic_rc_box_release_full(watch, clear_watch);
    return NULL;
}

/* Where no thread can be had, the test goes on without that source. */
static void start_reader(MsWatch *self, Reader *reader, const MsSensorSource *source)
{
    GThread *thread;

    *reader = (Reader){.watch = g_atomic_rc_box_acquire(self), .source = source};
    reader->deliveries = g_async_queue_new_full(free_delivery);
    thread = g_thread_try_new("sensors", run_reader, reader, NULL);
    if (thread) {
        g_thread_unref(thread);
    } else {
        reader->rounds_done = G_MAXUINT64;
        g_atomic_rc_box_release(self);
    }
}

static void post_round(MsWatch *self, double seconds, gboolean is_last)
{
    g_mutex_lock(&self->mutex);
    self->round++;
    self->round_seconds = round(seconds * 1000) / 1000;
    self->is_last_round = is_last;
    g_cond_broadcast(&self->round_posted);
    g_mutex_unlock(&self->mutex);
    self->next_seconds = floor(seconds) + 1;
}

/* At the start only the counts matter, but a short wait for the rest keeps the traces in order. */
static gboolean is_awaited(const MsWatch *self, const Reader *reader, gint64 waited_ns)
{
    if (waited_ns > SHORT_PATIENCE_NS && g_cancellable_is_cancelled(self->listener.cancellable))
        return FALSE;
    if (self->is_last_round)
        return reader->rounds_done < G_MAXUINT64 && waited_ns < LAST_PATIENCE_NS;
    return reader->rounds_done == 0 &&
           waited_ns < (reader->source->counts_errors ? BASELINE_PATIENCE_NS : SHORT_PATIENCE_NS);
}

static void wait_for_readers(MsWatch *self)
{
    gint64 start_ns = ms_now_ns();

    g_mutex_lock(&self->mutex);
    for (guint i = 0; i < MS_N_SENSOR_SOURCES; i++)
        while (is_awaited(self, &self->readers[i], ms_now_ns() - start_ns))
            g_cond_wait_until(&self->round_done, &self->mutex,
                              g_get_monotonic_time() + WAIT_STEP_US);
    g_mutex_unlock(&self->mutex);
}

/* A run holds one finding of each code, so the sensors share it. The gravest says whose it is. */
static MsRemark *sum_up(GTree *findings, const MsRemark *latest)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) advice = g_string_new(NULL);
    MsRemark *sum = ms_record_copy(latest);
    guint n_sensors = 0;

    sum->count = 0;
    for (GTreeNode *node = g_tree_node_first(findings); node; node = g_tree_node_next(node)) {
        const MsRemark *finding = g_tree_node_value(node);

        if (!g_str_equal(finding->code, sum->code))
            continue;
        if (++n_sensors <= MOST_SENTENCES)
            ms_join(text, " ", finding->text);
        if (!strstr(advice->str, finding->advice))
            ms_join(advice, " ", finding->advice);
        sum->count += finding->count;
        if (finding->severity > sum->severity)
            sum->part = finding->part;
        else if (finding->severity == sum->severity && finding->part != sum->part)
            sum->part = MS_PART_OF_RUN;
        sum->severity = MAX(sum->severity, finding->severity);
    }
    if (n_sensors > MOST_SENTENCES) {
        g_string_append_c(text, ' ');
        g_string_append_printf(text, _("In all, %u sensors report this."), n_sensors);
    }
    ms_set_text(&sum->text, text->str);
    return ms_remark_advise(sum, advice->str);
}

static gboolean take_finding(gpointer key, gpointer finding, gpointer watch)
{
    const MsWatch *self = watch;

    g_tree_replace(self->so_far->findings, g_strdup(key), ms_record_copy(finding));
    self->listener.on_finding(sum_up(self->so_far->findings, finding), self->listener.data);
    return FALSE;
}

static void take_deliveries(MsWatch *self)
{
    Delivery *delivery;

    for (guint i = 0; i < MS_N_SENSOR_SOURCES; i++) {
        while ((delivery = g_async_queue_try_pop(self->readers[i].deliveries))) {
            MS_EACH (MsSensorValue, value, delivery->reading->values)
                if (!delivery->repeats_time)
                    self->listener.on_value(value, delivery->seconds, self->listener.data);
            g_tree_foreach(delivery->reading->findings, take_finding, self);
            self->so_far->is_too_hot |= delivery->reading->is_too_hot;
            free_delivery(delivery);
        }
    }
}

MsWatch *ms_watch_start(MsSensorScope scope, MsWatchListener listener)
{
    MsWatch *self = g_atomic_rc_box_new0(MsWatch);

    self->scope = scope;
    self->listener = listener;
    self->so_far = ms_reading_new();
    g_mutex_init(&self->mutex);
    g_cond_init(&self->round_posted);
    g_cond_init(&self->round_done);
    post_round(self, 0, FALSE);
    for (guint i = 0; i < MS_N_SENSOR_SOURCES; i++)
        start_reader(self, &self->readers[i], ms_sensor_sources[i]);
    wait_for_readers(self);
    return self;
}

gboolean ms_watch_poll(MsWatch *watch, double seconds)
{
    if (seconds >= watch->next_seconds)
        post_round(watch, seconds, FALSE);
    take_deliveries(watch);
    return !watch->so_far->is_too_hot;
}

void ms_watch_finish(MsWatch *watch, double seconds)
{
    post_round(watch, seconds, TRUE);
    wait_for_readers(watch);
    take_deliveries(watch);
    g_atomic_rc_box_release_full(watch, clear_watch);
}
