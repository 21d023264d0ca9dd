//! Long work is written once, as a future that waits for a `pause` between its steps. A page that has no worker
//! paints in those pauses, and everyone else has none.

use std::{
    pin::pin,
    task::{Context, Poll, Waker},
};

/// Does all the steps of work whose pauses do not wait.
pub fn at_once<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        if let Poll::Ready(done) = work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return done;
        }
    }
}
