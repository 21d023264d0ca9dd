//! Styling that a strict Content Security Policy allows.
//!
//! Such a policy ignores `<style>` and `style=`. So the stylesheet is adopted, and an element whose geometry is
//! computed states it in a `data-css` attribute, which an observer copies to its style before the next paint.
//! Only numbers go there, never text from a file.

use dxlens::view::paint::html::markup::STYLESHEET;
use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::{CssStyleSheet, Element, HtmlElement, MutationObserver, MutationObserverInit, MutationRecord, Node};

/// For the views that only the full build has.
const FULL_STYLESHEET: &str = if cfg!(feature = "full") {
    concat!(include_str!("../css/listing.css"), include_str!("../css/editor.css"))
} else {
    ""
};

/// Styles everything under `root` until it is dropped.
pub struct Styling {
    observer: MutationObserver,
    _callback: Closure<dyn Fn(Array)>,
}

impl Styling {
    /// `extra` is CSS that only this root needs.
    pub fn attach(root: &Element, extra: &str) -> Result<Self, JsValue> {
        let sheet = CssStyleSheet::new()?;
        sheet.replace_sync(&[STYLESHEET, FULL_STYLESHEET, extra].concat())?;
        js_sys::Reflect::set(&root.get_root_node(), &"adoptedStyleSheets".into(), &Array::of1(&sheet))?;
        root.set_class_name("dxlens");

        let callback = Closure::<dyn Fn(Array)>::new(|records: Array| {
            for record in records.iter().map(MutationRecord::unchecked_from_js) {
                if record.attribute_name().is_some() {
                    record.target().inspect(apply);
                }
                for added in nodes(&record.added_nodes()) {
                    let Some(added) = added.dyn_ref::<Element>() else { continue };
                    // An effect may have styled an element without the attribute already.
                    if added.has_attribute("data-css") {
                        apply(added);
                    }
                    let inside = added.query_selector_all("[data-css]").ok();
                    inside.iter().flat_map(nodes).for_each(|node| apply(&node));
                }
            }
        });
        let options = MutationObserverInit::new();
        options.set_subtree(true);
        options.set_child_list(true);
        options.set_attribute_filter(&Array::of1(&"data-css".into()));
        let observer = MutationObserver::new(callback.as_ref().unchecked_ref())?;
        observer.observe_with_options(root, &options)?;
        Ok(Self { observer, _callback: callback })
    }
}

impl Drop for Styling {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

fn nodes(list: &web_sys::NodeList) -> impl Iterator<Item = Node> + '_ {
    (0..list.length()).filter_map(|index| list.get(index))
}

fn apply(node: &Node) {
    let Some(element) = node.dyn_ref::<HtmlElement>() else { return };
    let _ = element.remove_attribute("style");
    for declaration in element.get_attribute("data-css").unwrap_or_default().split(';') {
        if let Some((property, value)) = declaration.split_once(':') {
            let _ = element.style().set_property(property, value);
        }
    }
}
