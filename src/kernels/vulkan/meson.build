# For each file, its kernels. One that reads through a binding has that after a hyphen.
shader_names = {
  'common': ['fill', 'idle', 'busy'],
  'chase': ['link_nodes', 'chase', 'chase-constant', 'chase-storage', 'chase-texture'],
  'stream': ['stream', 'stream-texture'],
  'round-trip': ['copy'],
  'errors': [
    'write_words', 'check_words', 'invert_words', 'exchange_blocks', 'overwrite_rest', 'run_logic',
    'evict', 'inject_fault', 'audit',
  ],
  'atomics': ['add_up', 'hand_over'],
}

glslc = find_program('glslc')
shaders = []
listing = ''
foreach file, names : shader_names
  foreach name : names
    parts = name.split('-')
    shaders += custom_target(
      input: file + '.comp',
      output: name + '.spv',
      depfile: name + '.d',
      command: [
        glslc, '--target-env=vulkan1.2', '-Werror', '-I', meson.project_source_root() / 'src',
        '-DKERNEL_' + parts[0], '-DBINDING_' + parts.get(1, 'none'),
        '-MD', '-MF', '@DEPFILE@', '-o', '@OUTPUT@', '@INPUT@',
      ],
    )
    listing += '<file>@0@.spv</file>'.format(name)
  endforeach
endforeach

vulkan_shaders = gnome.compile_resources(
  'vulkan-sources',
  configure_file(input: 'shaders.gresource.xml.in', output: '@BASENAME@', configuration: {'FILES': listing}),
  dependencies: shaders,
  c_name: 'ms_vulkan',
)
