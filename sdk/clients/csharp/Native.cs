// The parts of the C headers that Tumult.cs does not need. A test compiles every name here against those headers.
using System;
using System.Runtime.InteropServices;

namespace Tumult
{
    static unsafe partial class Native
    {
        public const int TUMULT_REFUSED = 2;
        public const uint TUMULT_ABI_VERSION = 1, TUMULT_READ = 1;
        public const uint TUMULT_CHECK_ACCESS = 1, TUMULT_PROFILE = 4, TUMULT_STOP_ON_FAULT = 16;
        public const uint TUMULT_BOOL = 1, TUMULT_U8 = 2, TUMULT_U16 = 3, TUMULT_U32 = 4, TUMULT_U64 = 5, TUMULT_I32 = 6,
            TUMULT_I64 = 7, TUMULT_F64 = 9, TUMULT_SYMBOL = 10, TUMULT_ID = 11;
        public const byte TUMULT_NODE_RUNNING = 1, TUMULT_NODE_SUCCESS = 2, TUMULT_NODE_FAILURE = 3;
        public const byte TUMULT_NO_CHILD = 255, TUMULT_RESTART_CHILD = 254, TUMULT_WAIT_CHILD = 253, TUMULT_SUCCEED_NOW = 252;
        public const int TUMULT_MOST_MEMORY = 64;
        public const string TUMULT_GAME_BEHAVIOUR_ID = "tumult.game_behaviour/1";
        public const string TUMULT_FUNCTION = "tumult.function/1";
        public const string TUMULT_GAME_NAVIGATION = "tumult.game_navigation/1";
        public const string TUMULT_METRIC_ID = "tumult.metric/1";
        public const string TUMULT_EVENT_ID = "tumult.event/1";

        // host.h and recording.h

        [DllImport(Library, CallingConvention = C)] public static extern IntPtr tumult_version();
        [DllImport(Library, CallingConvention = C)] public static extern IntPtr tumult_data_folder();
        [DllImport(Library, CallingConvention = C)] public static extern int tumult_fork(WorldHandle world, out WorldHandle copy);
        [DllImport(Library, CallingConvention = C)] public static extern int tumult_reload(WorldHandle world, IntPtr options, IntPtr previous);
        [DllImport(Library, CallingConvention = C)] public static extern ulong tumult_bytes_in_use(WorldHandle world);
        [DllImport(Library, CallingConvention = C)] public static extern int tumult_command_value(WorldHandle world, byte[] method, byte[] parameters, out tumult_value* result);
        [DllImport(Library, CallingConvention = C)] public static extern tumult_value* tumult_poll_value(WorldHandle world);
        [DllImport(Library, CallingConvention = C)] public static extern IntPtr tumult_warnings(WorldHandle world);
        [DllImport(Library, CallingConvention = C)] public static extern tumult_clock* tumult_get_clock(WorldHandle world);
        [DllImport(Library, CallingConvention = C)] public static extern IntPtr tumult_find_table(WorldHandle world, byte[] table);
        [DllImport(Library, CallingConvention = C)] public static extern ulong tumult_intern(WorldHandle world, byte* text);
        [DllImport(Library, CallingConvention = C)] public static extern IntPtr tumult_text_of(WorldHandle world, ulong symbol);
        [DllImport(Library, CallingConvention = C)] public static extern int tumult_save_into(WorldHandle world, byte* buffer, ulong capacity, out ulong length);
        [DllImport(Library, CallingConvention = C)] public static extern int tumult_load(WorldHandle world, byte* bytes, ulong length);
        [DllImport(Library, CallingConvention = C)] public static extern int tumult_save_file(WorldHandle world, byte[] path);
        [DllImport(Library, CallingConvention = C)] public static extern int tumult_load_file(WorldHandle world, byte[] path);
        [DllImport(Library, CallingConvention = C)] public static extern int tumult_replay(byte[] path, ref tumult_options options, out IntPtr json);

        [StructLayout(LayoutKind.Sequential)]
        public struct tumult_clock
        {
            public uint size, workers;
            public long tick, tick_microseconds;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct tumult_files
        {
            public uint size;
            public IntPtr self, read, list;
        }

        // plugin.h

        [StructLayout(LayoutKind.Sequential)]
        public struct tumult_plugin
        {
            public uint size, abi_version;
            public IntPtr id, help, needs, declare;
            public ulong kernel_size;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct tumult_scope
        {
            public uint size, listing;
            public tumult_kernel* kernel;
            public tumult_clock* clock;
            public IntPtr config, host;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct tumult_call
        {
            public uint size, worker;
            public tumult_kernel* kernel;
            public tumult_clock* clock;
            public tumult_scope* scope;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct tumult_callback
        {
            public IntPtr run, self;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct tumult_field
        {
            public IntPtr name, type, help, fallback, fields;
            public ulong field_count;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct tumult_column_spec
        {
            public uint size, type, lanes, flags;
            public IntPtr table, name, help, target;
            public double initial;
            public IntPtr initial_text;
            public tumult_place place;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct tumult_kernel
        {
            public uint size;
            public IntPtr open_scope, inherit, own, on, setting, check, report, report_unknown, read_text, read_yaml;
            public IntPtr list_folder, define_table, define_column, use_table, use_column, use_resource, table_at, add_system;
            public IntPtr add_command, add_topic, add_outcome, add_view, add_name, expect_command, provide, find, intern;
            public IntPtr text_of, random, spawn, remove, send, emit, queue_command, end_run, reply, fail, checkpoint;
            public IntPtr inherit_any_row, why_serial, remove_now, touch, fault, use_index, find_rows, list_rows, row_given;
            public IntPtr parse_cell, declare_set, expect_name, set_key, add_template, mark_random, load, former_column;
            public IntPtr path_of, ask_game;

            // Mono overflows its stack on a field that is a function pointer whose parameters lead back to its struct.
            public delegate* unmanaged[Cdecl]<tumult_scope*, IntPtr, IntPtr, void> Own
                => (delegate* unmanaged[Cdecl]<tumult_scope*, IntPtr, IntPtr, void>)own;
            public delegate* unmanaged[Cdecl]<tumult_scope*, tumult_field*, IntPtr> Setting
                => (delegate* unmanaged[Cdecl]<tumult_scope*, tumult_field*, IntPtr>)setting;
            public delegate* unmanaged[Cdecl]<tumult_scope*, IntPtr, uint, tumult_place, IntPtr> UseTable
                => (delegate* unmanaged[Cdecl]<tumult_scope*, IntPtr, uint, tumult_place, IntPtr>)use_table;
            public delegate* unmanaged[Cdecl]<tumult_scope*, tumult_column_spec*, uint, IntPtr> UseColumn
                => (delegate* unmanaged[Cdecl]<tumult_scope*, tumult_column_spec*, uint, IntPtr>)use_column;
            public delegate* unmanaged[Cdecl]<tumult_scope*, IntPtr, IntPtr, IntPtr, IntPtr, void> Provide
                => (delegate* unmanaged[Cdecl]<tumult_scope*, IntPtr, IntPtr, IntPtr, IntPtr, void>)provide;
            public delegate* unmanaged[Cdecl]<tumult_scope*, byte*, ulong, ulong> Intern
                => (delegate* unmanaged[Cdecl]<tumult_scope*, byte*, ulong, ulong>)intern;
            public delegate* unmanaged[Cdecl]<tumult_scope*, ulong, IntPtr> TextOf
                => (delegate* unmanaged[Cdecl]<tumult_scope*, ulong, IntPtr>)text_of;
            public delegate* unmanaged[Cdecl]<tumult_call*, byte*, void> Fail
                => (delegate* unmanaged[Cdecl]<tumult_call*, byte*, void>)fail;
            public delegate* unmanaged[Cdecl]<tumult_call*, ulong, tumult_callback, void*, ulong, int> AskGame
                => (delegate* unmanaged[Cdecl]<tumult_call*, ulong, tumult_callback, void*, ulong, int>)ask_game;
        }

        // kinds/behaviour.h

        [StructLayout(LayoutKind.Sequential)]
        public struct tumult_behaviour
        {
            public uint size, memory_size;
            public IntPtr help, ports;
            public ulong port_count;
            public IntPtr bind, start, tick, halt, choose, child_ended;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct tumult_port
        {
            public IntPtr name;
            public tumult_column* column;
            public IntPtr text;
            public double number;
            public ulong symbol;
            public tumult_place place;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct tumult_use
        {
            public uint size, token;
            public tumult_table* table;
            public tumult_port* ports;
            public IntPtr* children;
            public uint port_count, child_count;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct tumult_agent_batch
        {
            public uint size, count;
            public int* rows;
            public byte* answers, memory;
            public ulong stride;
        }

        // kinds/metric.h and kinds/event.h

        [StructLayout(LayoutKind.Sequential)]
        public struct tumult_chaos
        {
            public IntPtr name;
            public double scale, low, high;
            public tumult_place place;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct tumult_metric
        {
            public uint size;
            public IntPtr chaos, measure;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct tumult_occurrence
        {
            public uint size;
            public ulong id, director, @event;
            public double magnitude, age;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct tumult_event
        {
            public uint size;
            public IntPtr create, can_start, start, tick, end;
        }

        // services/expressions.h and services/navigation.h

        [StructLayout(LayoutKind.Sequential)]
        public struct tumult_function
        {
            public uint size, result;
            public IntPtr parameters;
            public ulong parameter_count;
            public IntPtr help, table, target, check, run;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct tumult_path
        {
            public float length;
            public uint waypoints;
            public ulong links;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct tumult_navigation
        {
            public uint size;
            public IntPtr paths, connected, walkable, solid, nearest, straight, slide, revision, sight;
        }
    }
}
