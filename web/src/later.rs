//! Waits for a later task or frame of the page.

use wasm_bindgen::prelude::*;

/// Runs `work` before the next frame is painted.
pub fn before_paint(work: impl FnOnce() + 'static) {
    let work = Closure::once_into_js(work);
    let _ = web_sys::window().map(|window| window.request_animation_frame(work.unchecked_ref()));
}

/// With 0, it waits for the page's next task.
#[cfg(feature = "full")]
pub async fn sleep(milliseconds: i32) {
    let mut set = |done, _| {
        let _ =
            web_sys::window().map(|own| own.set_timeout_with_callback_and_timeout_and_arguments_0(&done, milliseconds));
    };
    let _ = js_sys::Promise::new(&mut set).await;
}
