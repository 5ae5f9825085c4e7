boolfit_component(model)
