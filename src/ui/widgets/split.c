/* The libadwaita widgets for this are either newer than 1.2 or deprecated since. */
#include "ui/widgets/split.h"

#include "ui/widgets/controls.h"

struct _MsSplit {
    GtkWidget parent_instance;

    GtkWidget *content, *shade, *pane;
    MsSplitShape shape;
    gboolean is_wanted, is_narrow, is_covering;
    guint notify_source;
};

G_DEFINE_FINAL_TYPE(MsSplit, ms_split, GTK_TYPE_WIDGET)

enum {
    PROP_SHOWN = 1,
    PROP_WANTED,
    N_PROPS
};

static GParamSpec *properties[N_PROPS];

static gboolean is_shown(const MsSplit *self)
{
    return self->is_narrow ? self->is_covering : self->is_wanted;
}

static void announce(MsSplit *self)
{
    gtk_widget_set_can_focus(self->content, !self->is_covering);
    gtk_widget_queue_allocate(GTK_WIDGET(self));
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_SHOWN]);
}

static void set_wanted(MsSplit *self, gboolean is_wanted)
{
    if (self->is_wanted == is_wanted)
        return;
    self->is_wanted = is_wanted;
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_WANTED]);
    announce(self);
}

static void set_shown(MsSplit *self, gboolean shown)
{
    if (shown == is_shown(self))
        return;
    if (!self->is_narrow) {
        set_wanted(self, shown);
        return;
    }
    self->is_covering = shown;
    /* Not left to the layout: what comes to lie under the pointer may ask for another. */
    gtk_widget_set_child_visible(self->pane, shown);
    gtk_widget_set_child_visible(self->shade, shown);
    announce(self);
    gtk_widget_child_focus(shown ? self->pane : self->content, GTK_DIR_TAB_FORWARD);
}

void ms_split_uncover(MsSplit *split)
{
    if (split->is_covering)
        set_shown(split, FALSE);
}

static gboolean on_escape(GtkWidget *widget, G_GNUC_UNUSED GVariant *arguments,
                          G_GNUC_UNUSED gpointer data)
{
    gboolean was_covering = MS_SPLIT(widget)->is_covering;

    ms_split_uncover(MS_SPLIT(widget));
    return was_covering;
}

static int least_size(GtkWidget *child, GtkOrientation orientation)
{
    int least;

    gtk_widget_measure(child, orientation, -1, &least, NULL, NULL, NULL);
    return least;
}

static void measure(GtkWidget *widget, GtkOrientation orientation, G_GNUC_UNUSED int for_size,
                    int *least, int *natural, int *least_baseline, int *natural_baseline)
{
    const MsSplit *self = MS_SPLIT(widget);

    *least = *natural =
        MAX(least_size(self->content, orientation), least_size(self->pane, orientation));
    *least_baseline = *natural_baseline = -1;
}

static gboolean announce_later(gpointer self)
{
    MS_SPLIT(self)->notify_source = 0;
    announce(self);
    return G_SOURCE_REMOVE;
}

static void place(GtkWidget *child, gboolean is_visible, GtkAllocation where)
{
    gtk_widget_set_child_visible(child, is_visible);
    least_size(child, GTK_ORIENTATION_HORIZONTAL); /* GTK insists on being asked first */
    if (is_visible)
        gtk_widget_size_allocate(child, &where, -1);
}

static void size_allocate(GtkWidget *widget, int width, int height, G_GNUC_UNUSED int baseline)
{
    MsSplit *self = MS_SPLIT(widget);
    int pane_width =
        MAX(MIN(self->shape.pane_width, width), least_size(self->pane, GTK_ORIENTATION_HORIZONTAL));
    gboolean is_narrow =
        width - pane_width <
        MAX(self->shape.least_content_width, least_size(self->content, GTK_ORIENTATION_HORIZONTAL));
    gboolean is_left = (self->shape.side == GTK_PACK_START) ==
                       (gtk_widget_get_direction(widget) != GTK_TEXT_DIR_RTL);
    int taken = !is_narrow && self->is_wanted ? pane_width : 0;

    if (is_narrow != self->is_narrow) {
        self->is_narrow = is_narrow;
        self->is_covering = FALSE;
        /* Listeners may change sizes, which they must not during a layout. */
        if (!self->notify_source)
            self->notify_source = g_idle_add(announce_later, self);
    }
    place(self->content, TRUE, (GtkAllocation){is_left ? taken : 0, 0, width - taken, height});
    place(self->shade, self->is_covering, (GtkAllocation){0, 0, width, height});
    place(self->pane, is_shown(self),
          (GtkAllocation){is_left ? 0 : width - pane_width, 0, pane_width, height});
}

MsSplit *ms_split_new(GtkWidget *content, GtkWidget *pane, MsSplitShape shape)
{
    MsSplit *self = g_object_new(MS_TYPE_SPLIT, "hexpand", TRUE, "vexpand", TRUE, NULL);
    GtkGesture *click = gtk_gesture_click_new();

    self->shape = shape;
    self->content = content;
    self->pane = pane;
    self->shade =
        g_object_new(ADW_TYPE_BIN, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
    gtk_widget_add_css_class(self->shade, "shade");
    gtk_widget_add_css_class(pane, shape.side == GTK_PACK_START ? "start-pane" : "end-pane");
    gtk_widget_set_parent(content, GTK_WIDGET(self));
    gtk_widget_set_parent(self->shade, GTK_WIDGET(self));
    gtk_widget_set_parent(pane, GTK_WIDGET(self));
    ms_listen(click, "pressed", ms_split_uncover, self);
    gtk_widget_add_controller(self->shade, GTK_EVENT_CONTROLLER(click));
    ms_mute_while_hidden(pane);
    return self;
}

GtkWidget *ms_split_new_toggle(MsSplit *split, const char *icon, const char *name)
{
    GtkWidget *toggle =
        g_object_new(GTK_TYPE_TOGGLE_BUTTON, "icon-name", icon, "tooltip-text", name, NULL);

    ms_set_accessible_name(toggle, name);
    g_object_bind_property(split, "shown", toggle, "active",
                           G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE);
    return toggle;
}

static void get_property(GObject *object, guint id, GValue *value, G_GNUC_UNUSED GParamSpec *spec)
{
    g_value_set_boolean(value, id == PROP_SHOWN ? is_shown(MS_SPLIT(object))
                                                : MS_SPLIT(object)->is_wanted);
}

static void set_property(GObject *object, guint id, const GValue *value,
                         G_GNUC_UNUSED GParamSpec *spec)
{
    (id == PROP_SHOWN ? set_shown : set_wanted)(MS_SPLIT(object), g_value_get_boolean(value));
}

static void dispose(GObject *object)
{
    MsSplit *self = MS_SPLIT(object);

    g_clear_handle_id(&self->notify_source, g_source_remove);
    g_clear_pointer(&self->content, gtk_widget_unparent);
    g_clear_pointer(&self->shade, gtk_widget_unparent);
    g_clear_pointer(&self->pane, gtk_widget_unparent);
    G_OBJECT_CLASS(ms_split_parent_class)->dispose(object);
}

static void ms_split_class_init(MsSplitClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    GParamFlags flags = G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY | G_PARAM_STATIC_STRINGS;

    object_class->get_property = get_property;
    object_class->set_property = set_property;
    object_class->dispose = dispose;
    widget_class->measure = measure;
    widget_class->size_allocate = size_allocate;
    properties[PROP_SHOWN] = g_param_spec_boolean("shown", NULL, NULL, TRUE, flags);
    properties[PROP_WANTED] = g_param_spec_boolean("wanted", NULL, NULL, TRUE, flags);
    g_object_class_install_properties(object_class, N_PROPS, properties);
    gtk_widget_class_add_binding(widget_class, GDK_KEY_Escape, 0, on_escape, NULL);
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void ms_split_init(MsSplit *self)
{
    self->is_wanted = TRUE;
}
