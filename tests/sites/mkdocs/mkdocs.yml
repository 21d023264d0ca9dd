site_name: Renderer
# Instant navigation needs an address. The test adds its port.
site_url: http://127.0.0.1/sites/mkdocs/site/
extra_javascript:
  - dxlens/dx-lens.js
  - dxlens/dx-fences.js
markdown_extensions:
  - attr_list
  - pymdownx.highlight: { pygments_lang_class: true }
  - pymdownx.superfences
theme:
  name: material
  font: false
  features:
    - navigation.instant
  palette:
    - scheme: default
      toggle: { icon: material/brightness-7, name: Go dark }
    - scheme: slate
      toggle: { icon: material/brightness-4, name: Go light }
