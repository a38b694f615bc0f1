// Thrust 1.17 includes this and uses none of it.
#pragma once
